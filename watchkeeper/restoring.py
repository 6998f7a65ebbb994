"""Restoring a backup: nothing is touched until the whole backup has been checked."""

import errno
import shutil
import sqlite3
import zlib
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection

from watchkeeper import data_folder, installation
from watchkeeper.backups import save
from watchkeeper.failure import Failure
from watchkeeper.files import move_into_place
from watchkeeper.scratch import folder_in, inspect, migrated, plain_file_errors

ALIAS = "backup"


def restore(data: Path | None, file: Path, *, replace: bool) -> tuple[int, Path | None]:
    """Returns the number of campaigns, and where the data that was replaced has gone."""
    installation.configure(data, create=False)
    if not file.is_file():
        raise Failure(
            f"There is no file {file}. Name a backup, such as the newest in the folder of --backup-to."
        )
    with plain_file_errors(f"Cannot restore {file} into {data_folder.location()}"):
        data_folder.location().mkdir(mode=0o700, parents=True, exist_ok=True)
        return _restore(file, replace=replace)


def _restore(file: Path, *, replace: bool) -> tuple[int, Path | None]:
    from campaigns import transfer
    from campaigns.models import Snapshot

    with installation.hold_data_folder(), folder_in(data_folder.location()) as scratch:
        keys = _unpack(file, unpacked := Path(scratch, data_folder.DATABASE))
        with migrated(unpacked, ALIAS):
            with installation.plain_database_errors(ALIAS):
                Snapshot.objects.using(ALIAS).all().delete()  # No hash vouches for what they hold.
            campaigns, fault = inspect(ALIAS)
            if fault:
                raise Failure(f"{file} cannot be restored. {fault} Nothing was changed. Try an earlier one.")
            if (occupied := is_occupied()) and not replace:
                raise Failure(
                    f"There is data in {connection.settings_dict['NAME']} already. "
                    "Add --replace to put it aside, or choose another place."
                )
            transfer.mark_restored(ALIAS)
            aside = data_folder.location() / f"replaced-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
            if connection.vendor == "postgresql":
                if occupied:
                    _require_servers_stopped()
                    save(aside := aside.with_suffix(".zip"), verify=False)
                with installation.plain_database_errors():
                    transfer.replace(ALIAS, DEFAULT_DB_ALIAS)
        if connection.vendor == "sqlite":
            _swap_in(unpacked, aside if occupied else Path(scratch, "empty"))
        for name, secret in keys.items():
            data_folder.keep(name, secret)
    return campaigns, aside if occupied else None


def _unpack(file: Path, database: Path) -> dict[str, str]:
    try:
        with ZipFile(file) as archive:
            # Safari unpacks what it downloads, and zipping that again puts it in a folder.
            members = {member.filename.rpartition("/")[2]: member for member in archive.infolist()}
            if members[data_folder.DATABASE].file_size > shutil.disk_usage(database.parent).free:
                raise OSError(errno.ENOSPC, "")
            with archive.open(members[data_folder.DATABASE]) as packed, database.open("wb") as target:
                shutil.copyfileobj(packed, target)
            keys = {name: archive.read(members[name]).decode() for name in data_folder.KEYS.values()}
        with closing(sqlite3.connect(database)) as unpacked:
            unpacked.execute("SELECT version FROM campaigns_release")
            if unpacked.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
                raise BadZipFile
    except (BadZipFile, KeyError, EOFError, ValueError, RuntimeError, zlib.error, sqlite3.Error):
        raise Failure(
            f"{file} is not a Watchkeeper backup, or is damaged. Nothing was changed. Try an earlier one."
        ) from None
    return {name: secret for name, secret in keys.items() if secret}


def _require_servers_stopped() -> None:
    with installation.plain_database_errors(), connection.cursor() as cursor:
        cursor.execute(
            """SELECT 1 FROM pg_stat_activity WHERE datname = current_database()
               AND application_name ^@ 'watchkeeper'
               AND application_name != current_setting('application_name')"""
        )
        if cursor.fetchone():
            raise Failure("A server or worker is using this database. Stop it first.")


def is_occupied() -> bool:
    from campaigns import releases
    from campaigns.models import Campaign, WorkbookDraft

    if connection.vendor == "postgresql":
        with installation.plain_database_errors():
            if releases.too_new():
                raise Failure("A newer release has used this database. Restore into a new, empty one.")
        installation.migrate()
    elif not data_folder.database().exists():
        return False
    try:
        has_drafts = WorkbookDraft._meta.db_table in connection.introspection.table_names()
        return Campaign.objects.exists() or (has_drafts and WorkbookDraft.objects.exists())
    except DatabaseError:  # Damaged, which may be why it is being restored. It is still somebody's data.
        return True
    finally:
        connection.close()


def _swap_in(database: Path, aside: Path) -> None:
    aside.mkdir()
    for name in data_folder.KEYS.values():
        with suppress(FileNotFoundError):
            shutil.copy2(data_folder.location() / name, aside)
    for old in data_folder.location().glob(f"{data_folder.DATABASE}*"):
        old.rename(aside / old.name)
    move_into_place(database, data_folder.database())
