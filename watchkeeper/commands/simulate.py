"""`watchkeeper simulate`."""

import secrets
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from rules import registry
from watchkeeper.commands.terminal import console
from watchkeeper.failure import Failure


def simulate(
    ruleset: Annotated[str | None, typer.Option(help="Such as arctic-strike.")] = None,
    seed: Annotated[int, typer.Option(help="The same seed plays the same campaign.")] = 1,
    url: Annotated[
        str | None,
        typer.Option(help="Play on this server, with WATCHKEEPER_ORGANISER_TOKEN, not a throw-away one."),
    ] = None,
    export: Annotated[Path | None, typer.Option(help="Save the campaign's log here.")] = None,
    scenario: Annotated[
        Path | None, typer.Option(help="Rehearse this workbook instead, with no server, and report on it.")
    ] = None,
    runs: Annotated[int, typer.Option(min=1, max=10_000, help="How many games of the workbook.")] = 20,
    bells: Annotated[int, typer.Option(min=1, max=100, help="When to stop one that has no winner.")] = 12,
) -> None:
    """Let bots play a whole campaign through the HTTP API, and print it as it goes."""
    if scenario:
        from watchkeeper.commands.rehearsal import rehearse

        if url or export:
            raise Failure("A rehearsal needs no server and keeps no log, so leave out --url and --export.")
        return rehearse(ruleset, scenario, range(seed, seed + runs), bells)
    if not ruleset:
        raise typer.BadParameter("Give --ruleset NAME, or --scenario and a workbook.")
    from watchkeeper import data_folder, simulator

    rules = registry.named(ruleset)
    token = data_folder.key("WATCHKEEPER_ORGANISER_TOKEN") if url else secrets.token_hex(32)
    if not token:
        raise Failure("Set WATCHKEEPER_ORGANISER_TOKEN to that server's organiser token.")
    with nullcontext(url) if url else simulator.throwaway_server(token) as address:
        log = simulator.simulate(console, rules, seed, address, token)
    if export:
        export.write_bytes(log)
    return None
