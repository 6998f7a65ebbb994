"""`watchkeeper backup` and `restore`.

A backup is a zip of a SQLite database and the keys, whatever the installation runs on. So an old one is
brought up to date by the same migrations as any other database.
"""

import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections

from watchkeeper import data_folder, installation
from watchkeeper.failure import Failure

ALIAS = "backup"
DAMAGED = "watchkeeper-damaged.zip"


def back_up(data: Path | None, file: Path) -> int:
    """Returns the number of campaigns."""
    installation.configure(data, create=False)
    if connection.vendor == "sqlite" and not data_folder.database().is_file():
        raise Failure(f"There is no Watchkeeper data in {data_folder.location()}.")
    if file.exists() and not _is_backup(file):
        raise Failure(f"{file} exists and is not a backup. Choose another name.")
    return _save(file, verify=True)


def restore(data: Path | None, file: Path, *, replace: bool) -> tuple[int, Path | None]:
    """Returns the number of campaigns, and where the data that was replaced has gone."""
    installation.configure(data)
    from campaigns import transfer

    with installation.hold_data_folder(), TemporaryDirectory(dir=data_folder.location()) as scratch:
        keys = _unpack(file, unpacked := Path(scratch, data_folder.DATABASE))
        with _opened(unpacked):
            campaigns, fault = _inspect(ALIAS)
            if fault:
                raise Failure(f"{file} cannot be restored. {fault} Nothing was changed.")
            if (occupied := _is_occupied()) and not replace:
                raise Failure(
                    "There is data here already. Add --replace to put it aside, or choose another place."
                )
            aside = data_folder.location() / f"replaced-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
            if connection.vendor == "postgresql":
                if occupied:
                    _require_servers_stopped()
                    _save(aside := aside.with_suffix(".zip"), verify=False)
                with installation.plain_database_errors():
                    transfer.replace(ALIAS, DEFAULT_DB_ALIAS)
        if connection.vendor == "sqlite":
            _swap_in(unpacked, aside if occupied else Path(scratch, "empty"))
        for name, secret in keys.items():
            data_folder.keep(name, secret)
    return campaigns, aside if occupied else None


def _save(file: Path, *, verify: bool) -> int:
    """A copy of damaged data is kept too, but never in place of a good backup."""
    from campaigns import releases, transfer

    with TemporaryDirectory() as scratch, installation.plain_database_errors():
        if fault := releases.too_new():
            raise Failure(fault)
        with _opened(database := Path(scratch, data_folder.DATABASE), "saving"):
            transfer.copy(DEFAULT_DB_ALIAS, "saving")
            campaigns, fault = _inspect("saving") if verify else (0, None)
        file = file.with_name(DAMAGED) if fault else file
        with _written_whole(file) as partial, ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(database, data_folder.DATABASE)
            for variable, name in data_folder.KEYS.items():
                archive.writestr(name, data_folder.key(variable))
    if fault:
        raise Failure(f"The data could not be restored. {fault} It is copied to {file} instead.")
    return campaigns


@contextmanager
def _written_whole(file: Path) -> Iterator[Path]:
    """A crash or a full disk leaves the last backup as it was. Only its owner can read the new one."""
    if not file.parent.is_dir():
        raise Failure(f"There is no folder {file.parent}.")
    with NamedTemporaryFile(dir=file.parent, prefix=".partial-", delete=False) as partial:
        try:
            yield Path(partial.name)
            os.fsync(partial.fileno())
            Path(partial.name).replace(file)
        finally:
            Path(partial.name).unlink(missing_ok=True)


@contextmanager
def _opened(database: Path, alias: str = ALIAS) -> Iterator[None]:
    """As a second database of Django's, migrated to this release."""
    wanted = {DEFAULT_DB_ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": database}}
    connections.settings[alias] = connections.configure_settings(wanted)[DEFAULT_DB_ALIAS]
    try:
        installation.migrate(alias)
        yield
    finally:
        connections[alias].close()


def _is_backup(file: Path) -> bool:
    with suppress(BadZipFile):
        return is_zipfile(file) and data_folder.DATABASE in ZipFile(file).namelist()
    return False


def _unpack(file: Path, database: Path) -> dict[str, str]:
    try:
        with ZipFile(file) as archive:
            if archive.getinfo(data_folder.DATABASE).file_size > shutil.disk_usage(database.parent).free:
                raise Failure(f"There is not enough room in {data_folder.location()} to unpack {file}.")
            archive.extract(data_folder.DATABASE, database.parent)
            keys = {name: archive.read(name).decode() for name in data_folder.KEYS.values()}
        with closing(sqlite3.connect(database)) as unpacked:
            unpacked.execute("SELECT version FROM campaigns_release")
            if unpacked.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
                raise BadZipFile
    except (BadZipFile, KeyError, EOFError, ValueError, RuntimeError, zlib.error, sqlite3.Error):
        raise Failure(f"{file} is not a Watchkeeper backup, or is damaged. Nothing was changed.") from None
    return {name: secret for name, secret in keys.items() if secret}


def _inspect(alias: str) -> tuple[int, str | None]:
    """How many campaigns there are, and why one of them could not be played on."""
    from campaigns import transfer
    from campaigns.models import Campaign

    with installation.plain_database_errors(alias):
        campaigns = list(Campaign.objects.using(alias))
        faults = (f"In {each.name!r}: {fault}" for each in campaigns if (fault := transfer.fault_in(each)))
        return len(campaigns), next(faults, None)


def _require_servers_stopped() -> None:
    with installation.plain_database_errors(), connection.cursor() as cursor:
        cursor.execute(
            """SELECT 1 FROM pg_stat_activity WHERE datname = current_database()
               AND application_name ^@ 'watchkeeper'
               AND application_name != current_setting('application_name')"""
        )
        if cursor.fetchone():
            raise Failure("A server or worker is using this database. Stop it first.")


def _is_occupied() -> bool:
    from campaigns import releases
    from campaigns.models import Campaign

    if connection.vendor == "postgresql":
        with installation.plain_database_errors():
            if releases.too_new():
                raise Failure("A newer release has used this database. Restore into a new, empty one.")
        installation.migrate()
    elif not data_folder.database().exists():
        return False
    try:
        return Campaign.objects.exists()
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
    database.rename(data_folder.database())
