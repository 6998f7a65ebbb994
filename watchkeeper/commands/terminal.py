"""What the commands share: printing, failing plainly, and finding what an argument names."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from rules.malformed import Malformed
from rules.refusals import Refused
from rules.registry import NotInstalled
from rules.sheets import MOST_BYTES
from watchkeeper.failure import Failure

# No markup, so that a user's text stays text.
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)

Data = Annotated[
    Path | None, typer.Option(help="The folder for the database and keys.", show_default="watchkeeper-data")
]


@contextmanager
def plain_failures() -> Iterator[None]:
    try:
        yield
    except (Failure, Refused, NotInstalled) as failure:
        lines = [str(failure)]
    except Malformed as error:
        lines = [*map(str, error.faults), *([f"And {error.untold} more."] if error.untold else [])]
    except OSError as error:
        lines = [f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."]
    else:
        return
    typer.echo("\n".join(lines), err=True)
    raise typer.Exit(1)


def read_file(file: Path) -> bytes:
    """No more than it takes to see that a file is too large."""
    with file.open("rb") as stream:
        return stream.read(MOST_BYTES + 1)
