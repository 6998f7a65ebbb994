"""Restoring a backup into a laptop's server while it runs."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from api.streaming.hub import HUB
from campaigns import reading, snapshots
from watchkeeper import data_folder, quick_copy
from watchkeeper.backups import run_command
from watchkeeper.failure import Failure
from watchkeeper.pausing import GATE
from watchkeeper.restoring import is_occupied
from watchkeeper.scratch import folder_in, plain_file_errors

UPLOAD, RESTORED = "upload.zip", "restored"


@contextmanager
def checked(upload: IO[bytes]) -> Iterator[Path]:
    """Its database, as `watchkeeper restore` leaves it in a scratch folder."""
    with plain_file_errors("Cannot restore it"), folder_in(data_folder.location()) as scratch:
        with (scratch / UPLOAD).open("wb") as file:
            shutil.copyfileobj(upload, file)
        try:
            run_command("restore", scratch / UPLOAD, "--data", scratch / RESTORED)
        except Failure as failure:
            told = str(failure).replace(f" {scratch / UPLOAD} into {scratch / RESTORED}", " it")
            told = told.replace(f" {scratch / RESTORED}", " ").replace(f"{scratch / UPLOAD}", "That file")
            raise Failure(told) from None
        yield scratch / RESTORED / data_folder.DATABASE


def swap_in(database: Path) -> Path | None:
    """Returns the backup of what was here, if anything was. This laptop's keys stay."""
    aside = data_folder.location() / f"replaced-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.zip"
    try:
        with GATE.shut():
            if occupied := is_occupied():
                with quick_copy.taken(data_folder.location()) as present:
                    quick_copy.pack(present, aside)
            HUB.end_streams()
            with quick_copy.connect(database) as new, quick_copy.connect(data_folder.database()) as live:
                live.executescript("PRAGMA fullfsync=ON; PRAGMA synchronous=FULL")
                new.backup(live)  # One transaction.
            snapshots.forget()
            reading.forget()
    except sqlite3.Error as error:
        raise Failure(
            f"Cannot restore it: {error}. Nothing was changed. Stop the server, and use watchkeeper restore."
        ) from None
    return aside if occupied else None
