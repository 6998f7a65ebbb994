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

    rules = registry.named(ruleset)
    token = data_folder.key("WATCHKEEPER_ORGANISER_TOKEN") if url else secrets.token_hex(32)
    if not token:
        raise Failure("Set WATCHKEEPER_ORGANISER_TOKEN to that server's organiser token.")
    with nullcontext(url) if url else simulator.throwaway_server(token) as address:
        log = simulator.simulate(console, rules, seed, address, token)
    if export:
        export.write_bytes(log)
