"""`watchkeeper backup` and `restore`.

A backup is a zip of a SQLite database and the keys, whatever the installation runs on. So an old one is
brought up to date by the same migrations as any other database.
"""

import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections

from watchkeeper import data_folder, installation
from watchkeeper.failure import Failure

ALIAS = "backup"


def back_up(data: Path | None, file: Path) -> int:
    """Returns the number of campaigns."""
    installation.configure(data, create=False)
    if connection.vendor == "sqlite" and not data_folder.database().is_file():
        raise Failure(f"There is no Watchkeeper data in {data_folder.location()}.")
    if file.exists() and not _is_backup(file):
        raise Failure(f"{file} exists and is not a backup. Choose another name.")
    return _save(file)


def restore(data: Path | None, file: Path, *, replace: bool) -> tuple[int, Path | None]:
    """Returns the number of campaigns, and where the data that was replaced has gone."""
    installation.configure(data)
    from campaigns import transfer

    with installation.hold_data_folder(), TemporaryDirectory(dir=data_folder.location()) as scratch:
        keys = _unpack(file, unpacked := Path(scratch, data_folder.DATABASE))
        with _opened(unpacked):
            campaigns = _verify(file)
            if (occupied := _is_occupied()) and not replace:
                raise Failure(
                    "There is data here already. Add --replace to put it aside, or choose another place."
                )
            aside = data_folder.location() / f"replaced-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
            if connection.vendor == "postgresql":
                if occupied:
                    _save(aside := aside.with_suffix(".zip"))
                with installation.plain_database_errors():
                    transfer.replace(ALIAS, DEFAULT_DB_ALIAS)
        if connection.vendor == "sqlite":
            _swap_in(unpacked, aside if occupied else Path(scratch, "empty"))
        for name, secret in keys.items():
            data_folder.keep(name, secret)
    return campaigns, aside if occupied else None


def _save(file: Path) -> int:
    from campaigns import releases, transfer
    from campaigns.models import Campaign

    with TemporaryDirectory() as scratch, installation.plain_database_errors():
        if fault := releases.too_new():
            raise Failure(fault)
        with _opened(database := Path(scratch, data_folder.DATABASE), "saving"):
            transfer.copy(DEFAULT_DB_ALIAS, "saving")
            campaigns = Campaign.objects.using("saving").count()
        with _written_whole(file) as partial, ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(database, data_folder.DATABASE)
            for variable, name in data_folder.KEYS.items():
                archive.writestr(name, data_folder.key(variable))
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
    except (BadZipFile, KeyError, EOFError, ValueError, RuntimeError, zlib.error):
        raise Failure(f"{file} is not a Watchkeeper backup, or is damaged. Nothing was changed.") from None
    return {name: secret for name, secret in keys.items() if secret}


def _verify(file: Path) -> int:
    from campaigns import transfer
    from campaigns.models import Campaign

    with installation.plain_database_errors(ALIAS):
        campaigns = list(Campaign.objects.using(ALIAS))
        for campaign in campaigns:
            if fault := transfer.fault_in(campaign):
                raise Failure(
                    f"{file} cannot be restored. In {campaign.name!r}: {fault} Nothing was changed."
                )
    return len(campaigns)


def _is_occupied() -> bool:
    from campaigns.models import Campaign

    if connection.vendor == "postgresql":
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
