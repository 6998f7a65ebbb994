"""`watchkeeper restore`."""

from pathlib import Path
from typing import Annotated

import typer

from rules.prose import counted
from watchkeeper.commands.terminal import Data, console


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
