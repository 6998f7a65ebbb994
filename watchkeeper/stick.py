"""The folder of `serve --backup-to`, which may be pulled out at any moment."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from threading import Lock

from watchkeeper import data_folder
from watchkeeper.failure import Failure
from watchkeeper.files import PARTIAL


class Stick:
    def __init__(self, folder: Path) -> None:
        """The only time that the folder is made. Later, that would put it on the laptop's own disk."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Failure(f"Cannot keep backups in {folder}: {error.strerror}.") from None
        self.folder = folder.resolve()
        self._mount = next(filter(os.path.ismount, (self.folder, *self.folder.parents)), None)
        self._was_in, self._lock = False, Lock()

    def is_in(self) -> bool:
        """A mount point may stay behind as an empty folder. A stick that comes back is tidied."""
        with self._lock:
            there = False
            with suppress(OSError):
                there = self.folder.is_dir() and (not self._mount or os.path.ismount(self._mount))
            if there and not self._was_in:
                clear_partial_files(self.folder)
            self._was_in = there
            return there

    def shares_the_datas_disk(self) -> bool:
        return self.folder.stat().st_dev == data_folder.location().stat().st_dev


def clear_partial_files(folder: Path) -> None:
    """What writes that were cut short have left behind."""
    with suppress(OSError):
        for partial in folder.glob(f"{PARTIAL}*"):
            shutil.rmtree(partial, ignore_errors=True) if partial.is_dir() else partial.unlink()
