"""Tells a full disk from a database that is down. SQLite reports it as any of several errors."""

import errno
from pathlib import Path
from tempfile import TemporaryFile

from django.db import DEFAULT_DB_ALIAS, connections

ROOM = 1 << 18  # Bytes. A commit can need about as many.
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
POSTGRESQL_DISK_FULL = "53100"


def has_no_room(folder: Path) -> bool:
    """Found by writing, which also meets quotas and limits on a file's size."""
    try:
        with TemporaryFile(dir=folder) as probe:
            probe.write(bytes(ROOM))
    except OSError as error:
        return error.errno in NO_ROOM
    return False


def is_full(error: BaseException | None = None, using: str = DEFAULT_DB_ALIAS) -> bool:
    """The disk of that database. PostgreSQL's is known only from an error that it gave."""
    connection = connections[using]
    if connection.vendor == "sqlite":
        return has_no_room(Path(connection.settings_dict["NAME"]).parent)
    return getattr(error and error.__cause__, "sqlstate", None) == POSTGRESQL_DISK_FULL
