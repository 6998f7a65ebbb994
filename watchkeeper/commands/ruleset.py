"""`watchkeeper ruleset`: for those who write one."""

import keyword
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from rules import registry
from rules.prose import counted, listed, titled
from watchkeeper.commands.terminal import console, plain_failures
from watchkeeper.failure import Failure

STARTER = Path(__file__).parents[1] / "starter"

app = typer.Typer(help="Start a ruleset of your own, and check it.", no_args_is_help=True)


@app.command()
@plain_failures()
def new(
    name: Annotated[str, typer.Argument(help="Such as border-war.")],
    into: Annotated[Path, typer.Option(help="The folder to make it in.")] = Path(),
) -> None:
    """Write an installable plug-in whose small game already plays."""
    package, folder = name.replace("-", "_"), into / name
    _require_free(name, package)
    if folder.exists():
        raise Failure(f"{folder} is there already. Choose another name, or another folder with --into.")
    ours = {"my_game": package, "my-game": name, "My Game": titled(name)}

    def renamed(text: str) -> str:
        return re.sub("|".join(ours), lambda found: ours[found[0]], text)

    for source in STARTER.rglob("*.*"):
        if source.is_file() and source.suffix != ".pyc":
            file = folder / renamed(source.relative_to(STARTER).as_posix()).removesuffix(".in")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(renamed(source.read_text(encoding="utf-8")), encoding="utf-8")
    console.print(f"Wrote {folder}. Its README.md says how to install, check and play it.")


@app.command()
@plain_failures()
def check(
    name: Annotated[str, typer.Argument(help="An installed ruleset.")],
    seed: Annotated[int, typer.Option(help="Another seed plays other games.")] = 0,
) -> None:
    """Play a ruleset at random, and hold it to what the engine needs. Exit 1 naming each check that fails."""
    from rules.testing import run_checks

    failed: dict[str, str] = {}
    for plug_in in registry.left_out():
        if name in plug_in.names:  # The one that is meant may be this one.
            raise Failure(plug_in.why)
    for check, fault, untried in run_checks(registry.named(name), seed):
        if fault:
            console.print(f"FAILED  {check}: {'as above.' if fault in failed.values() else fault}")
            failed[check] = fault
        else:
            console.print(f"ok      {check}{f'. {untried}' if untried else ''}")
    if failed:
        raise Failure(f"{name} fails {counted(len(failed), 'check')}: {listed(failed)}.")
    console.print(f"{name} passes every check.")


def _require_free(name: str, package: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name) or len(name) > 64:
        raise Failure(
            "A ruleset's name is up to 64 lower-case letters, digits and single hyphens, "
            "and starts with a letter, such as border-war."
        )
    if name in registry.installed():
        raise Failure(f"There is a ruleset called {name} already. Choose another name.")
    if keyword.iskeyword(package) or package == "tests" or find_spec(package):
        raise Failure(
            f"Python already has a use for the name {package}. Choose another, such as {name}-game."
        )
