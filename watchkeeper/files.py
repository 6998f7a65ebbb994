"""Writing a file so that a crash, a power cut or a full disk leaves the old one as it was."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkstemp
from typing import BinaryIO

PARTIAL = ".partial-"  # Begins the name of all that is not finished.


@contextmanager
def written_whole(file: Path) -> Iterator[BinaryIO]:
    """Only its owner can read the new one."""
    descriptor, name = mkstemp(dir=file.parent, prefix=PARTIAL)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            yield stream
        move_into_place(Path(name), file)  # Only once it is closed: Windows renames no open file.
    finally:
        Path(name).unlink(missing_ok=True)


def move_into_place(new: Path, file: Path) -> None:
    with new.open("r+b") as stream:
        os.fsync(stream.fileno())
        if sys.platform == "darwin":  # There, `fsync` leaves it in the drive's cache.
            import fcntl

            with suppress(OSError):  # Not every kind of volume can.
                fcntl.fcntl(stream, fcntl.F_FULLFSYNC)
    new.replace(file)
    with suppress(OSError):  # The new name must reach the disk too. Windows cannot open a folder.
        folder = os.open(file.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
