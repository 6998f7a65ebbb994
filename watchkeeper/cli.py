"""The `watchkeeper` command."""

import atexit
import gc
import sys
from importlib.metadata import version
from io import TextIOWrapper
from typing import Annotated

import typer

from watchkeeper.commands import (
    backup,
    doctor,
    health,
    publish,
    restore,
    roster,
    ruleset,
    scenario,
    serve,
    simulate,
    table,
    verify,
)
from watchkeeper.commands.terminal import plain_failures

app = typer.Typer(
    help="Keeps the log and the clock of a wargame campaign.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # Its tracebacks would print local variables, tokens among them.
)
for command in (
    serve.serve,
    backup.backup,
    restore.restore,
    simulate.simulate,
    roster.roster,
    scenario.scenario,
    verify.verify,
    publish.publish,
    health.health,
    doctor.doctor,
):
    app.command()(plain_failures()(command))
app.add_typer(table.app, name="table")
app.add_typer(ruleset.app, name="ruleset")


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"Watchkeeper {version('watchkeeper')}")
        raise typer.Exit


@app.callback()
def options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the release.")
    ] = False,
) -> None:
    atexit.register(gc.freeze)  # Nothing need be collected on the way out.
    for stream in (sys.stdout, sys.stderr):
        # Windows would write a file or a pipe in its local code page, and double a CSV's carriage returns.
        if isinstance(stream, TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="\n")
