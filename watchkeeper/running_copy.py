"""`serve --backup-to` on a laptop: a thread keeps `latest.zip` at most five seconds behind."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from threading import Event, Thread
from time import monotonic
from typing import NamedTuple

from api.copy_report import PROGRESS, CopyState
from campaigns import disk
from watchkeeper import data_folder, quick_copy
from watchkeeper.failure import Failure
from watchkeeper.files import PARTIAL, move_into_place, written_whole
from watchkeeper.stick import Stick, clear_partial_files

LATEST = "latest.zip"
LAG_SECONDS = 5
LOOK_SECONDS = 0.25  # Between looks for a change.
LAST_COPY_SECONDS = 30  # A stick that hangs must not keep the server from stopping.
TOLD: dict[CopyState, str] = {
    "missing": "%s is gone, so no copy is kept. Plug the stick back in.",
    "full": "%s is full, so no copy is kept. Make room there.",
    "other_game": "%s holds the copy of a game that is not here. Restore its latest.zip to play on with it.",
}
logger = logging.getLogger(__name__)

# All that a backup keeps, in brief. SQLite's own `data_version` would change with every second's sweep.
MARKER = """SELECT
    (SELECT count(*) FROM campaigns_campaign),
    (SELECT max(id) FROM campaigns_receipt),
    (SELECT group_concat(revision) FROM campaigns_workbookdraft),
    (SELECT count(*) FROM campaigns_picture),
    (SELECT group_concat(restored_at) FROM campaigns_campaign),
    (SELECT group_concat(hash || unsettled) FROM campaigns_campaign),
    (SELECT count(*) || ' ' || max(rowid) FROM campaigns_token),
    (SELECT count(*) || ' ' || total(waiting) || ' ' || total(recovered_at) FROM campaigns_handin),
    (SELECT group_concat(sealed) FROM campaigns_handin WHERE request = '')"""


class Marker(NamedTuple):
    campaigns: int
    last_receipt: int | None
    drafts: str | None
    pictures: int
    restores: str | None
    rest: tuple[object, ...]

    def at_most(self, campaigns: int) -> bool:
        """Whether there is nothing but that many campaigns, in which nobody has acted."""
        return self.campaigns <= campaigns and not (self.last_receipt or self.drafts or self.pictures)


@contextmanager
def kept(stick: Stick, *, sample: bool) -> Iterator[None]:
    """Until the server stops, and once more then."""
    clear_partial_files(data_folder.location())
    PROGRESS.state, PROGRESS.same_disk = "waiting", stick.shares_the_datas_disk()
    stop = Event()
    thread = Thread(target=Keeper(stick, sample=sample).run, args=(stop,), name="copy", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(LAST_COPY_SECONDS)


def rest_after(seconds: float) -> float:
    """After a copy that took so long.

    An action that just missed it waits for it, the rest and the next copy, which may take twice as long.
    """
    return max(LOOK_SECONDS, min(max(1, 20 * seconds), LAG_SECONDS - 0.5 - 3 * seconds))


class Keeper:
    def __init__(self, stick: Stick, *, sample: bool) -> None:
        self._stick, self._sample, self._file = stick, sample, stick.folder / LATEST
        self._marker: Marker | None = None  # Of our last copy,
        self._stamp: tuple[int, int] | None = None  # and its file's size and time.
        self._in_since_then = False

    def run(self, stop: Event) -> None:
        rest = 0.0
        while not stop.wait(rest):
            rest = self.catch_up()
        self.catch_up()

    def catch_up(self) -> float:
        """Returns how long to rest. Nothing that goes wrong may stop the next try."""
        began, before = monotonic(), self._stamp
        try:
            state = self._copy() if self._stick.is_in() else "missing"
        except Exception as error:
            state = self._reason_for(error)
        self._in_since_then &= state != "missing"
        if state == "ok":
            PROGRESS.complete_at = began
        if state != PROGRESS.state and state in TOLD:
            logger.warning(TOLD[state], self._stick.folder)
        PROGRESS.state = state
        busy = self._stamp != before or state in ("full", "failing")
        return rest_after(monotonic() - began) if busy else LOOK_SECONDS

    def _copy(self) -> CopyState:
        with quick_copy.connect(data_folder.database()) as live:
            row = live.execute(MARKER).fetchone()
        marker, stamp = Marker._make((*row[:5], row[5:])), self._stamp_now()
        if (marker, stamp) == (self._marker, self._stamp):
            return "ok"
        ours = stamp is not None and stamp == self._stamp
        if self._in_since_then and not ours and quick_copy.holds_more(self._file, data_folder.database()):
            # Or each of two servers would put the other's copy aside until the stick was full.
            raise Failure("something else has written another game there. Give each server its own folder.")
        # A spare laptop that is not restored yet: the drill must still find the game under its usual name.
        if not ours and marker.at_most(1 if self._sample else 0):
            if quick_copy.holds_more(self._file, data_folder.database()):
                return "other_game"
            if marker.at_most(0):
                return "waiting"
        if PROGRESS.state in ("waiting", "other_game"):
            PROGRESS.state, PROGRESS.complete_at = "ok", monotonic()  # So that a first write can be late.
        with quick_copy.taken(self._scratch()) as database:
            # A draft that only our own last copy has was deleted on purpose, unless a restore took it.
            unbroken = ours and self._marker is not None and marker.restores == self._marker.restores
            if quick_copy.holds_more(self._file, database, drafts=not unbroken):
                self._take_over(database)
            else:
                quick_copy.pack(database, self._file)
        self._marker, self._stamp, self._in_since_then = marker, self._stamp_now(), True
        PROGRESS.same_disk = self._stick.shares_the_datas_disk()
        return "ok"

    def _stamp_now(self) -> tuple[int, int] | None:
        try:
            found = self._file.stat()
        except FileNotFoundError:
            return None
        return found.st_size, found.st_mtime_ns

    def _scratch(self) -> Path:
        """The laptop's disk is the faster, but play needs its last free room."""
        roomy = shutil.disk_usage(data_folder.location()).free > 4 * data_folder.database().stat().st_size
        return data_folder.location() if roomy else self._stick.folder

    def _take_over(self, database: Path) -> None:
        """The earlier one is copied, not renamed, so that the stick is never without a `latest.zip`.

        Ours is packed first, or a stick with no room for it would get another copy at every try.
        """
        ours = self._file.with_name(PARTIAL + LATEST)
        quick_copy.pack(database, ours)
        name = f"put-aside-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.zip"
        with written_whole(self._file.with_name(name)) as aside, self._file.open("rb") as earlier:
            shutil.copyfileobj(earlier, aside)
        PROGRESS.put_aside = name
        move_into_place(ours, self._file)
        logger.warning("%s held play that this server lacks, so it is kept as %s.", self._file, name)

    def _reason_for(self, error: Exception) -> CopyState:
        if not self._stick.is_in():
            return "missing"
        if getattr(error, "errno", None) in disk.NO_ROOM or disk.has_no_room(self._stick.folder):
            return "full"
        logger.error("%s was not saved: %s", self._file, error)
        return "failing"
