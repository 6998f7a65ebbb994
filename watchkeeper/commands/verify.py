"""`watchkeeper verify`: the files and the report around `rules.engine.log.verification`."""

import io
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import Annotated, BinaryIO

import typer
from pydantic import RootModel
from rich.console import Console
from rich.progress import wrap_file

from rules.engine.log.chain import Checkpoint
from rules.engine.log.export import text_of
from rules.engine.log.findings import Findings, Unsound
from rules.engine.log.verification import Verifier
from rules.engine.proof import wording
from rules.engine.proof.chronicle import Chronicle
from rules.engine.proof.proving import prove
from rules.malformed import Malformed, parse
from rules.prose import counted
from rules.values import Frozen
from watchkeeper.commands.terminal import console, read_file
from watchkeeper.failure import Failure

LONG_FILE_BYTES = 5_000_000  # From here on there is a progress bar.


class Shown(Frozen):
    """A receipt or a state, as a phone saved it."""

    checkpoint: Checkpoint


def verify(
    file: Annotated[Path, typer.Argument(help="An export, as JSON Lines.")],
    checkpoint: Annotated[
        list[Path] | None, typer.Option(help="A checkpoint that a phone saved. The log must contain it.")
    ] = None,
    rules: Annotated[bool, typer.Option("--rules", help="Also decide every action again.")] = False,
    fairness: Annotated[
        bool, typer.Option("--fairness", help="Also report on the dice and the rulings.")
    ] = False,
) -> None:
    """Check an export, with no server. Exit 1 naming the first bad entry."""
    saved = [_checkpoint(read_file(each)) for each in checkpoint or ()]
    with verifying(file, saved) as verifier:
        reheard = prove(verifier) if rules else None
        lines = [*_report(verifier.found if reheard else verifier.verify(), saved)]
        lines += wording.of_rehearing(reheard, verifier.found) if reheard else ()
        lines += wording.of_fairness(Chronicle(verifier).fairness) if fairness else ()
    console.print("\n".join("".join(filter(str.isprintable, line)) for line in lines))


@contextmanager
def verifying(file: Path, saved: Sequence[Checkpoint] = ()) -> Iterator[Verifier]:
    """What it finds unsound becomes the command's failure."""
    with ExitStack() as stack:
        export: BinaryIO = stack.enter_context(file.open("rb"))
        if not export.seekable():  # A pipe, and it is read twice.
            copyfileobj(export, export := stack.enter_context(TemporaryFile()))
        try:
            yield Verifier(lambda: _lines(export), stack.enter_context(TemporaryFile()), saved)
        except Unsound as fault:
            raise Failure("".join(filter(str.isprintable, str(fault)))) from None


def _checkpoint(file: bytes) -> Checkpoint:
    try:
        found = parse(RootModel[Checkpoint | Shown], file).root
    except Malformed:
        raise Failure(
            "--checkpoint takes JSON: a checkpoint, or a receipt or state that holds one."
        ) from None
    return found.checkpoint if isinstance(found, Shown) else found


def _lines(export: BinaryIO) -> Iterator[str]:
    size, errors = export.seek(0, io.SEEK_END), Console(stderr=True)
    export.seek(0)
    quiet = size < LONG_FILE_BYTES or not errors.is_terminal
    with wrap_file(
        export, size, description="Checking", console=errors, transient=True, disable=quiet
    ) as read:
        yield from text_of(read)


def _report(found: Findings, saved: list[Checkpoint]) -> Iterator[str]:
    yield f"Sound: {found.name}, up to entry {found.entries}, signed by the key {found.public_key}."
    if parent := found.parent:
        yield f"It is a fork of {parent.name} ({parent.campaign}) at its entry {parent.seq}."
        yield f"The parent's hash there must be {parent.hash}."
        yield "The dice up to there are the parent's, and only its export can vouch for them."
    for checkpoint in saved:
        yield f"It contains all that the saved checkpoint covers, up to entry {checkpoint.seq}."
    yield f"Revealed secrets that match what was sealed: {found.secrets_opened}."
    if found.secrets_set_by_ruling:
        yield f"Of those, set by a ruling: {found.secrets_set_by_ruling}."
    if found.ended:
        yield f"Server rolls that the seed gives: {found.server_rolls}. Draws: {found.draws}."
        yield f"Rolls entered from real dice, which cannot be checked: {found.entered_rolls}."
    else:
        yield "The dice are not checked: the seed is published when the campaign ends."
    if found.seed_chosen:
        yield "The organiser chose the seed, and so could know the dice."
    if found.restores:
        yield f"It has had {counted(found.restores, 'restore')} from a backup, so some play may be lost."
    if found.face_down:
        yield f"It is not replayed, having {counted(found.face_down, 'entry', 'entries')} face down."
    elif found.rules_changed:
        yield f"It replays, with {counted(found.corrections, 'correction')}."
        yield "Today's rules would refuse its scenario, and its last position is not held to their limits."
    else:
        yield f"It replays, with {counted(found.corrections, 'correction')}, to a position within the rules."
