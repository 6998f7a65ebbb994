"""`watchkeeper health`."""

from typing import Annotated

import typer

from watchkeeper.commands.terminal import console
from watchkeeper.failure import Failure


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
