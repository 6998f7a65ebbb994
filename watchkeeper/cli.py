"""The `watchkeeper` command. Only the commands that need Django import it."""

import secrets
import sys
from contextlib import nullcontext
from importlib.metadata import version
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer
from pydantic_core import to_json

from rules import registry
from rules.founding import scenario_in
from rules.prose import counted
from rules.sheets import read_sheets
from watchkeeper import table_commands
from watchkeeper.failure import Failure
from watchkeeper.terminal import console, plain_failures, read_file, ruleset_named

app = typer.Typer(
    help="Keeps the log and the clock of a wargame campaign.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # Its tracebacks would print local variables, tokens among them.
)
app.add_typer(table_commands.app, name="table")

Data = Annotated[
    Path | None, typer.Option(help="The folder for the database and keys.", show_default="watchkeeper-data")
]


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
    for stream in (sys.stdout, sys.stderr):
        # Windows would write a file or a pipe in its local code page, and double a CSV's carriage returns.
        if isinstance(stream, TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="\n")


@app.command()
@plain_failures()
def serve(
    data: Data = None,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other devices in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    sample: Annotated[
        bool, typer.Option("--sample", help="Create the sample campaign if there is none.")
    ] = False,
    ticks: Annotated[bool, typer.Option(help="Run Celery's worker and beat in this process.")] = True,
    backup_to: Annotated[
        Path | None, typer.Option(help="Save a backup in this folder at every bell.")
    ] = None,
    keep: Annotated[int, typer.Option(min=1, help="How many of those backups to keep.")] = 5,
) -> None:
    """Migrate the database, then serve the API and ring the bells."""
    from watchkeeper import server

    server.serve(console, data, host, port, sample=sample, ticks=ticks, backup_to=backup_to, keep=keep)


@app.command()
@plain_failures()
def backup(
    file: Annotated[Path, typer.Argument(help="Where to save it, as a zip.")], data: Data = None
) -> None:
    """Save the whole installation, secrets included. It is safe during play."""
    from watchkeeper import backups

    console.print(f"Saved {counted(backups.back_up(data, file), 'campaign')} in {file}.")


@app.command()
@plain_failures()
def restore(
    file: Annotated[Path, typer.Argument(help="A backup.")],
    data: Data = None,
    replace: Annotated[bool, typer.Option("--replace", help="Put aside the data that is here.")] = False,
) -> None:
    """Verify a backup, then make it this installation."""
    from watchkeeper import restoring

    campaigns, aside = restoring.restore(data, file, replace=replace)
    console.print(
        f"Restored {counted(campaigns, 'campaign')}." + (f" What was here is in {aside}." if aside else "")
    )


@app.command()
@plain_failures()
def simulate(
    ruleset: Annotated[str, typer.Option(help="Such as arctic-strike.")],
    seed: Annotated[int, typer.Option(help="The same seed plays the same campaign.")] = 1,
    url: Annotated[
        str | None,
        typer.Option(help="Play on this server, with WATCHKEEPER_ORGANISER_TOKEN, not a throw-away one."),
    ] = None,
    export: Annotated[Path | None, typer.Option(help="Save the campaign's log here.")] = None,
) -> None:
    """Let bots play a whole campaign through the HTTP API, and print it as it goes."""
    from watchkeeper import data_folder, simulator

    rules = ruleset_named(ruleset)
    token = data_folder.key("WATCHKEEPER_ORGANISER_TOKEN") if url else secrets.token_hex(32)
    if not token:
        raise Failure("Set WATCHKEEPER_ORGANISER_TOKEN to that server's organiser token.")
    with nullcontext(url) if url else simulator.throwaway_server(token) as address:
        log = simulator.simulate(console, rules, seed, address, token)
    if export:
        export.write_bytes(log)


@app.command()
@plain_failures()
def roster(
    file: Annotated[Path | None, typer.Argument(help="The order of battle, as CSV or xlsx.")] = None,
    scenario: Annotated[Path | None, typer.Option(help="JSON with your own sides and map.")] = None,
    template: Annotated[bool, typer.Option("--template", help="Print a blank roster instead.")] = False,
) -> None:
    """Print a spreadsheet's battlegroups as a scenario takes them."""
    name, own = scenario_in(read_file(scenario)) if scenario else (None, None)
    rules = (
        ruleset_named(name) if name else next(each for each in registry.installed().values() if each.roster)
    )
    if rules.roster is None:
        raise Failure(f"{rules.title} has no roster.")
    if template:
        typer.echo(rules.roster.template, nl=False)
    elif file is None:
        raise Failure("Name the roster's file, or ask for a blank one with --template.")
    else:
        read = rules.roster.read(
            read_sheets(read_file(file)), rules.sample_campaign()["scenario"] if own is None else own
        )
        typer.echo(to_json(read, indent=2))


@app.command()
@plain_failures()
def verify(
    file: Annotated[Path, typer.Argument(help="An export, as JSON Lines.")],
    checkpoint: Annotated[
        list[Path] | None, typer.Option(help="A checkpoint that a phone saved. The log must contain it.")
    ] = None,
) -> None:
    """Check an export, with no server. Exit 1 naming the first bad entry."""
    from watchkeeper import verifier

    verifier.verify(console, file, [*map(read_file, checkpoint or ())])


@app.command()
@plain_failures()
def health(
    url: Annotated[str, typer.Option(help="The server to ask.")] = "http://127.0.0.1:8000",
    ticks: Annotated[bool, typer.Option("--ticks", help="Fail also if bells are not being rung.")] = False,
) -> None:
    """Print a server's health. Exit 1 if it cannot take actions."""
    import httpx

    try:
        report = httpx.get(f"{url.rstrip('/')}/api/v1/health", timeout=8, trust_env=False).json()
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        raise Failure(f"No Watchkeeper answers at {url}: {error}") from None
    console.print_json(data=report, indent=None)
    if report.get("status") not in (("ok",) if ticks else ("ok", "degraded")):
        raise typer.Exit(1)
