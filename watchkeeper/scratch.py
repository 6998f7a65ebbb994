"""The scratch folders and databases in which backups are made and checked."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections

from campaigns import disk
from watchkeeper import installation
from watchkeeper.failure import Failure
from watchkeeper.files import PARTIAL


@contextmanager
def plain_file_errors(what: str) -> Iterator[None]:
    """Says why nothing can be written there, in place of an error that names a scratch file."""
    try:
        yield
    except OSError as error:
        full = error.errno in disk.NO_ROOM
        remedy = (
            "Make room there, or choose another disk."
            if full
            else "Check both the place and your rights to it."
        )
        raise Failure(f"{what}: {'the disk is full' if full else error.strerror}. {remedy}") from None


@contextmanager
def folder_in(folder: Path) -> Iterator[Path]:
    with TemporaryDirectory(dir=folder, prefix=PARTIAL) as scratch:
        try:
            yield Path(scratch)
        except (Failure, DatabaseError):
            if disk.has_no_room(folder):  # SQLite's own errors do not say which disk.
                raise OSError(errno.ENOSPC, "") from None
            raise


@contextmanager
def connected(database: Path, alias: str) -> Iterator[None]:
    """As a second database of Django's. It is synced once, when it is finished."""
    options = {"init_command": "PRAGMA synchronous=OFF"}
    wanted = {
        DEFAULT_DB_ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": database, "OPTIONS": options}
    }
    connections.settings[alias] = connections.configure_settings(wanted)[DEFAULT_DB_ALIAS]
    try:
        yield
    finally:
        connections[alias].close()


@contextmanager
def migrated(database: Path, alias: str) -> Iterator[None]:
    """Migrated to this release."""
    with connected(database, alias):
        installation.migrate(alias)
        yield


def inspect(alias: str) -> tuple[int, str | None]:
    """How many campaigns there are, and why one of them could not be played on."""
    from campaigns import transfer
    from campaigns.models import Campaign

    with installation.plain_database_errors(alias):
        campaigns = list(Campaign.objects.using(alias))
        faults = (f"In {each.name!r}: {fault}" for each in campaigns if (fault := transfer.fault_in(each)))
        return len(campaigns), next(faults, None)
