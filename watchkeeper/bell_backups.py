"""`serve --backup-to`: a backup after each bell, made by another process so that play never waits for it."""

import logging
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path
from threading import Event, Thread
from uuid import UUID

from django.db import close_old_connections

from campaigns import announcements
from campaigns.models import Campaign
from watchkeeper.failure import Failure

PATTERN = "watchkeeper-bell-*.zip"
logger = logging.getLogger(__name__)


def start(folder: Path, keep: int) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Failure(f"Cannot keep backups in {folder}: {error.strerror}.") from None
    stirred = Event()
    announcements.listen(lambda campaign, seq: stirred.set())
    Thread(target=_watch, args=(folder, keep, stirred, _hours()), name="backups", daemon=True).start()


def _watch(folder: Path, keep: int, stirred: Event, saved: set[tuple[UUID, int]]) -> None:
    while stirred.wait():
        stirred.clear()
        try:
            if (hours := _hours()) != saved:
                saved = hours
                _save(folder, keep)
        except Exception as error:  # The next bell must still get its backup.
            logger.error("No backup was saved: %s", error)


def _hours() -> set[tuple[UUID, int]]:
    try:
        return set(Campaign.objects.filter(hour__gt=1).values_list("id", "hour"))
    finally:
        close_old_connections()


def _save(folder: Path, keep: int) -> None:
    """Numbered, not only dated: the server's time may be set back."""
    earlier = sorted(folder.glob(PATTERN))
    number = (
        max((int(digits) for file in earlier if (digits := file.name.split("-")[2]).isdigit()), default=0) + 1
    )
    file = folder / PATTERN.replace("*", f"{number:06}-{datetime.now(UTC):%Y%m%dT%H%MZ}")
    done = subprocess.run(
        [sys.executable, "-P", "-m", "watchkeeper", "backup", file], capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        logger.error("No backup was saved: %s", done.stderr.strip())
        return
    for old in [*earlier, file][:-keep]:
        old.unlink()
