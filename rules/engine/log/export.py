"""An export is JSON Lines: one entry a line, then a signed checkpoint. See docs/log-format.md."""

from collections.abc import Iterable, Iterator
from io import TextIOWrapper
from json import detect_encoding
from typing import BinaryIO, Literal

from rules.engine.log.chain import Checkpoint, Entry, digest_of
from rules.engine.play.views import face_down
from rules.seats import Seat
from rules.values import Digest, Strict

LONGEST_LINE = 200_000_000


class FaceUp(Strict):
    seq: int
    digest: Digest
    hash: Digest
    body: str


class Sealed(Strict):
    seq: int
    sealed: Literal[True]
    digest: Digest
    hash: Digest


class Closing(Strict):
    checkpoint: Checkpoint


def lines(entries: Iterable[Entry], eyes: Seat, checkpoint: Checkpoint) -> Iterator[str]:
    for entry in entries:
        if eyes.sees(entry.audience):
            line = FaceUp(seq=entry.seq, digest=digest_of(entry.body), hash=entry.hash, body=entry.body)
            yield line.model_dump_json(ensure_ascii=True) + "\n"
        else:
            yield face_down(entry).model_dump_json() + "\n"
    yield Closing(checkpoint=checkpoint).model_dump_json() + "\n"


def text_of(export: BinaryIO) -> Iterator[str]:
    """Its lines. The file is at its start, and is left open."""
    encoding = detect_encoding(export.read(4))  # PowerShell's `>` writes UTF-16.
    export.seek(0)
    text = TextIOWrapper(export, encoding, errors="replace")
    try:
        yield from iter(lambda: text.readline(LONGEST_LINE), "")
    finally:
        if not export.closed:
            text.detach()
