"""`watchkeeper serve`."""

from pathlib import Path
from typing import Annotated

import typer

from watchkeeper.commands.terminal import Data, console


def serve(
    data: Data = None,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other devices in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    sample: Annotated[
        bool, typer.Option("--sample", help="Create the sample campaign if there is none.")
    ] = False,
    ticks: Annotated[bool, typer.Option(help="Run Celery's worker and beat in this process.")] = True,
    backup_to: Annotated[
        Path | None, typer.Option(help="Keep a running copy in this folder, and a backup of every bell.")
    ] = None,
    keep: Annotated[int, typer.Option(min=1, help="How many of those backups to keep.")] = 5,
    tls_cert: Annotated[Path | None, typer.Option(help="Serve HTTPS with this certificate (PEM).")] = None,
    tls_key: Annotated[Path | None, typer.Option(help="That certificate's private key (PEM).")] = None,
    name: Annotated[
        str | None, typer.Option(help="Announce NAME.local, an address that a spare laptop can take over.")
    ] = None,
) -> None:
    """Migrate the database, then serve the API and ring the bells."""
    from watchkeeper import local_name, server, tls

    place = server.Place(
        host, port, "" if name is None else local_name.checked(name, host), tls.checked(tls_cert, tls_key)
    )
    server.serve(console, data, place, sample=sample, ticks=ticks, backup_to=backup_to, keep=keep)
