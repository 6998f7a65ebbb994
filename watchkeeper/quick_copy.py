"""A backup of a laptop's live database, page by page. Unlike `watchkeeper backup`, it replays nothing.

SQLite and the compressor do the work, and both let other threads run meanwhile.
"""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from pydantic import BaseModel

from watchkeeper import backups, data_folder
from watchkeeper.files import PARTIAL

CONTENTS = "contents.json"


class Head(NamedTuple):
    name: str
    seq: int
    hash: str


class Contents(BaseModel):
    """What a copy holds, to be read without unpacking it."""

    campaigns: dict[str, Head]
    drafts: dict[str, str]  # When each was saved.


def connect(database: Path) -> closing[sqlite3.Connection]:
    """Never makes a database where one has gone."""
    return closing(sqlite3.connect(f"{database.absolute().as_uri()}?mode=rw", uri=True, timeout=30))


@contextmanager
def taken(within: Path) -> Iterator[Path]:
    """The database at this moment, as a scratch file."""
    with TemporaryDirectory(dir=within, prefix=PARTIAL) as scratch:
        file = Path(scratch, data_folder.DATABASE)
        with connect(data_folder.database()) as live, closing(sqlite3.connect(file)) as copy:
            copy.executescript("PRAGMA synchronous=OFF; PRAGMA journal_mode=OFF")
            live.backup(copy)
            # A restore drops snapshots anyway, and the zeros left in their place cost nothing to zip.
            copy.executescript(
                "PRAGMA journal_mode=OFF; PRAGMA secure_delete=ON; DELETE FROM campaigns_snapshot"
            )
        yield file


def pack(database: Path, file: Path) -> None:
    with connect(database) as copy:
        heads = copy.execute("SELECT id, name, seq, hash FROM campaigns_campaign")
        contents = Contents(
            campaigns={campaign: Head(*head) for campaign, *head in heads},
            drafts=dict(copy.execute("SELECT id, CAST(saved_at AS TEXT) FROM campaigns_workbookdraft")),
        )
    backups.pack(database, file, {CONTENTS: contents.model_dump_json()})


def holds_more(file: Path, database: Path, *, drafts: bool = True) -> bool:
    """Whether that zip has play or writing that the database lacks. One that does not say may have."""
    try:
        with ZipFile(file) as archive:
            theirs = Contents.model_validate_json(archive.read(CONTENTS))
    except FileNotFoundError:
        return False
    except (BadZipFile, KeyError, EOFError, ValueError, RuntimeError, zlib.error):
        return True
    entry = "SELECT 1 FROM campaigns_entry WHERE campaign_id = ? AND seq = ? AND hash = ?"
    draft = "SELECT 1 FROM campaigns_workbookdraft WHERE id = ? AND saved_at >= ?"
    wanted: list[tuple[str, tuple[object, ...]]] = [
        *((entry, (campaign, head.seq, head.hash)) for campaign, head in theirs.campaigns.items()),
        *((draft, each) for each in theirs.drafts.items() if drafts),
    ]
    with connect(database) as ours:
        return not all(ours.execute(*each).fetchone() for each in wanted)
