"""`serve --backup-to`: dated backups, made and verified by another process so that play never waits.

One follows each bell. A ruleset without bells gets one for each hour in which its log grew.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from threading import Event, Thread
from time import monotonic, sleep

from django.db import close_old_connections

from campaigns import announcements
from campaigns.models import Campaign
from rules import registry
from watchkeeper.backups import run_command
from watchkeeper.stick import Stick

LOOK_SECONDS = 5  # Also with no news: an hour may be up, or the stick be back.
REST_SECONDS = 0.2  # Or every action of a busy hall would cost two queries here.
logger = logging.getLogger(__name__)


@dataclass
class Series:
    pattern: str
    read: Callable[[], set[object]]  # A backup is due when this has changed,
    gap: float  # but no sooner than this after the last.
    saved: set[object]
    saved_at: float = float("-inf")

    def keep_up(self, stick: Stick, keep: int) -> None:
        if monotonic() - self.saved_at < self.gap or (now := self.read()) == self.saved:
            return
        if not stick.is_in():
            logger.error("No backup was saved: there is no folder %s. Plug the stick in.", stick.folder)
            return
        self.saved, self.saved_at = now, monotonic()
        _save(stick.folder, self.pattern, keep)


def start(stick: Stick, keep: int) -> None:
    series = (
        Series("watchkeeper-bell-*.zip", _hours, 0, _hours()),
        Series("watchkeeper-hourly-*.zip", _heads_without_bells, 3600, _heads_without_bells()),
    )
    close_old_connections()
    stirred = Event()
    announcements.listen(lambda campaign, seq: stirred.set())
    Thread(target=_watch, args=(series, stick, keep, stirred), name="backups", daemon=True).start()


def _watch(series: tuple[Series, ...], stick: Stick, keep: int, stirred: Event) -> None:
    while True:
        stirred.wait(LOOK_SECONDS)
        stirred.clear()
        for each in series:
            try:
                each.keep_up(stick, keep)
            except Exception as error:  # The next bell must still get its backup.
                logger.error("No backup was saved: %s", error)
            finally:
                close_old_connections()
        sleep(REST_SECONDS)


def _hours() -> set[object]:
    return set(Campaign.objects.filter(hour__gt=1).values_list("id", "hour"))


def _heads_without_bells() -> set[object]:
    names = [name for name, ruleset in registry.installed().items() if not any(ruleset.ticks(1))]
    return set(Campaign.objects.filter(ruleset_name__in=names).values_list("hash"))


def _save(folder: Path, pattern: str, keep: int) -> None:
    """Numbered, not only dated: the server's time may be set back."""
    earlier = sorted(folder.glob(pattern))
    number = (
        max((int(digits) for file in earlier if (digits := file.name.split("-")[2]).isdigit()), default=0) + 1
    )
    file = folder / pattern.replace("*", f"{number:06}-{datetime.now(UTC):%Y%m%dT%H%MZ}")
    run_command("backup", file)
    for old in [*earlier, file][:-keep]:
        old.unlink()
