"""Making a backup.

A backup is a zip of a SQLite database and the keys, whatever the installation runs on. So an old one is
brought up to date by the same migrations as any other database.
"""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, BadZipFile, ZipFile

from django.db import DEFAULT_DB_ALIAS, connection

from campaigns import disk
from watchkeeper import data_folder, installation
from watchkeeper.failure import Failure
from watchkeeper.files import written_whole
from watchkeeper.scratch import connected, folder_in, inspect, migrated, plain_file_errors

DAMAGED = "watchkeeper-damaged.zip"
PIECE_BYTES = 1 << 22  # After each, a thread of a busy server waits its turn for Python.


def back_up(data: Path | None, file: Path) -> int:
    """Returns the number of campaigns."""
    installation.configure(data, create=False)
    if connection.vendor == "sqlite" and not data_folder.database().is_file():
        raise Failure(
            f"There is no Watchkeeper data in {data_folder.location()}. Name its folder with --data."
        )
    if file.exists() and not _is_backup(file):
        raise Failure(f"{file} exists and is not a backup. Choose another name.")
    return save(file, verify=True)


def save(file: Path, *, verify: bool) -> int:
    """A copy of damaged data is kept too, but never in place of a good backup.

    All the work is done beside the file, since the server's own disk may be the one that is full.
    """
    from campaigns import releases, transfer

    if not file.parent.is_dir():
        raise Failure(f"Cannot save {file}: there is no folder {file.parent}. Make it, or plug the stick in.")
    with plain_file_errors(f"Cannot save {file}"), folder_in(file.parent) as scratch:
        with _readable(scratch) as source, installation.plain_database_errors(source):
            if fault := releases.too_new(source):
                raise Failure(fault)
            if not releases.has_served(source):
                raise Failure(f"There is no Watchkeeper data in {connection.settings_dict['NAME']}.")
            with connected(database := Path(scratch, data_folder.DATABASE), "saving"):
                transfer.copy(source, "saving")
        with migrated(database, "saving"):
            campaigns, fault = inspect("saving") if verify else (0, None)
        file = file.with_name(DAMAGED) if fault else file
        pack(database, file, {})
    if fault:
        raise Failure(f"The data could not be restored. {fault} It is copied to {file} instead.")
    return campaigns


def pack(database: Path, file: Path, notes: dict[str, str]) -> None:
    keys = {name: data_folder.key(variable) for variable, name in data_folder.KEYS.items()}
    with written_whole(file) as partial, ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        large = database.stat().st_size > ZIP64_LIMIT // 2
        with database.open("rb") as source, archive.open(database.name, "w", force_zip64=large) as packed:
            with suppress(ImportError):  # Windows on Arm has only zlib, which is much slower.
                from isal import isal_zlib

                packed._compressor = isal_zlib.compressobj(1, wbits=-15)  # type: ignore[attr-defined]
            shutil.copyfileobj(source, packed, PIECE_BYTES)
        for name, text in (keys | notes).items():
            archive.writestr(name, text)


def run_command(*arguments: str | Path) -> None:
    """For a server, whose play must not wait for a backup's replay."""
    command = [sys.executable, "-P", "-m", "watchkeeper", *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise Failure(done.stderr.strip().rpartition("\n")[2] or "It was stopped.")


@contextmanager
def _readable(scratch: Path) -> Iterator[str]:
    """The database's alias. On a full disk SQLite cannot open one that is closed, so that is copied."""
    with ExitStack() as stack:
        try:
            stuck = disk.is_full() and stack.enter_context(installation.hold_data_folder())
        except Failure:
            stuck = False
        if stuck:
            for part in data_folder.location().glob(f"{data_folder.DATABASE}*"):
                shutil.copyfile(part, scratch / f"stuck-{part.name}")
            stack.enter_context(connected(scratch / f"stuck-{data_folder.DATABASE}", "stuck"))
        yield "stuck" if stuck else DEFAULT_DB_ALIAS


def _is_backup(file: Path) -> bool:
    with suppress(BadZipFile, OSError), ZipFile(file) as archive:
        return data_folder.DATABASE in archive.namelist()
    return False
