"""`watchkeeper backup`."""

from pathlib import Path
from typing import Annotated

import typer

from rules.prose import counted
from watchkeeper.commands.terminal import Data, console


def backup(
    file: Annotated[Path, typer.Argument(help="Where to save it, as a zip.")], data: Data = None
) -> None:
    """Save the whole installation, secrets included. It is safe during play."""
    from watchkeeper import backups

    console.print(f"Saved {counted(backups.back_up(data, file), 'campaign')} in {file}.")
