"""The checks of `watchkeeper doctor` and of "Ready for the day?". Each finding says what to do."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection
from django.db.models import Max
from django.utils import timezone

from api import addresses
from api.copy_report import PROGRESS, CopyState, RunningCopy
from api.routes.service import Health, health
from campaigns import disk, presence
from campaigns.models import Campaign, Seat
from campaigns.states import state_at
from rules import registry
from rules.engine.desk.clock import SET_BACK
from rules.prose import listed
from rules.seats import Role
from rules.values import Frozen

Verdict = Literal["ok", "check", "wrong"]  # Check: only a person can tell, or it may be as they want it.
LITTLE_ROOM = 500_000_000  # Bytes.

COPY_TROUBLE: dict[CopyState, str] = {
    "none": "No copy is kept, so the game would be lost with this computer. Plug in a USB stick, and start "
    "the server again with --backup-to and a folder on the stick.",
    "other_game": "The stick holds the copy of a game that is not here. To play on with it, restore its "
    "latest.zip on the Backups page. If you begin another game, that file is put aside.",
    "missing": "The stick is out, so no copy is kept. Plug it back in, and copying goes on by itself.",
    "full": "The stick is full, so no copy is kept. Make room on it, and copying goes on by itself.",
    "behind": "The copy on the stick is falling behind. If this lasts, use a faster stick.",
    "failing": "The copy cannot be written to the stick. Pull it out and plug it back in. The server's "
    "window gives the reason.",
}
SLEEP_SETTINGS = {
    "win32": "Control Panel, Power Options, under “Choose what closing the lid does” and “Change when the "
    "computer sleeps”. Pause Windows Update too",
    "darwin": "System Settings, under Battery and Lock Screen",
    "linux": "Settings, under Power",
}


class Finding(Frozen):
    topic: str
    verdict: Verdict
    text: str


class Report(Frozen):
    findings: list[Finding]


def _found(topic: str, verdict: Verdict, text: str) -> Finding:
    return Finding(topic=topic, verdict=verdict, text=text)


def of_installation(*, serving: bool = True) -> list[Finding]:
    playable = Campaign.objects.filter(ended=False, ruleset_name__in=registry.installed())
    seats = (_seats(each, each.seats.all(), named=True) for each in playable.order_by("created_at"))
    return [*_of_computer(serving=serving), *seats]


def for_umpire(umpire: Seat) -> list[Finding]:
    theirs = (seat for seat in umpire.campaign.seats.all() if umpire.at_table.looks_after(seat.at_table))
    others = [seat for seat in theirs if seat.pk != umpire.pk]
    return [*_of_computer(serving=True), _seats(umpire.campaign, others, named=False)]


def of_health(report: Health) -> Iterator[Finding]:
    """All that can be told with no token."""
    if report.database != "ok":
        yield _found("Database", "wrong", "It is not answering. Start it, or restore a backup.")
    yield from _copy(report.running_copy)
    yield _bells(report)


def full_disk() -> Finding:
    return _found("Disk", "wrong", "It is full, so nothing can be recorded. Delete some other files.")


def _of_computer(*, serving: bool) -> Iterator[Finding]:
    laptop = connection.vendor == "sqlite"
    yield from _address() if serving else ()
    yield _clock()
    yield from (_disk(),) if laptop else ()
    yield from of_health(health()) if serving else ()
    yield from (_sleep(),) if laptop else ()


def _address() -> Iterator[Finding]:
    known = [settings.PUBLIC_URL] if settings.PUBLIC_URL else addresses.hall_addresses()
    if addresses.RIVALS:
        yield _found("Address", "wrong", addresses.name_taken(settings.LOCAL_NAME))
    elif addresses.shut_in():
        yield _found("Address", "wrong", "Phones cannot get in. Start the server again with --host 0.0.0.0.")
    elif not (settings.PUBLIC_URL or addresses.listened_on()):
        yield _found("Address", "wrong", "This computer is on no network. Join the hall's wifi.")
    elif addresses.reached_at(known[0]):
        yield _found("Address", "ok", f"Another device has reached the server at {known[0]}.")
    else:
        yield _found(
            "Address",
            "check",
            f"No other device has been to {known[0]} yet. Try a seat card on a phone. If it fails, let the "
            "server through this computer's firewall, and see that both are on the same wifi.",
        )
    if known and not addresses.certified(known[0]):
        yield _found(
            "Certificate",
            "wrong",
            f"It is not for {urlsplit(known[0]).hostname}, so phones will warn. Get one that is.",
        )
    if known and not addresses.lasts(known[0]):
        yield _found(
            "Spare laptop",
            "check",
            "It would have another address than the one on the seat cards. Start the server with "
            "--name hall before you print them.",
        )


def _clock() -> Finding:
    now, last = timezone.now(), Campaign.objects.aggregate(last=Max("recorded_at"))["last"]
    if last and now < last - SET_BACK:
        return _found(
            "Clock",
            "wrong",
            f"It says {now:%Y-%m-%d %H:%M} UTC, which is before the last entry, of {last:%Y-%m-%d %H:%M}. "
            "Set this computer's date and time.",
        )
    return _found("Clock", "ok", f"It says {now:%Y-%m-%d %H:%M} UTC, and no entry is later than that.")


def _disk() -> Finding:
    if disk.is_full():
        return full_disk()
    free = shutil.disk_usage(Path(connection.settings_dict["NAME"]).parent).free
    if free < LITTLE_ROOM:
        return _found("Disk", "wrong", f"Only {free // 1_000_000} MB is free. Delete some other files.")
    return _found("Disk", "ok", f"{free / 1e9:,.1f} GB is free.")


def _copy(copy: RunningCopy | None) -> Iterator[Finding]:
    if copy is None:
        yield _found("Copy", "check", "On PostgreSQL that is the database's job. See that it is replicated.")
        return
    if trouble := COPY_TROUBLE.get(copy.state):
        yield _found("Copy", "wrong", trouble)
    elif copy.same_disk:
        yield _found(
            "Copy",
            "check",
            "It is on the same disk as the game, and would be lost with it. Start the server again with "
            "--backup-to and a folder on a USB stick.",
        )
    elif copy.age_seconds is None:
        yield _found("Copy", "ok", "The stick is in, and there is nothing to copy yet.")
    else:
        yield _found("Copy", "ok", f"The stick holds everything up to {copy.age_seconds:.0f} s ago.")
    if PROGRESS.put_aside:
        yield _found(
            "Earlier copy",
            "check",
            f"The stick held play that this server lacks, which is kept there as {PROGRESS.put_aside}. "
            "If that is the game that you want, restore it.",
        )


def _bells(report: Health) -> Finding:
    if report.ticking:
        return _found("Bells", "ok", "The server looks every second for bells that are due.")
    remedy = "Restart the server or its worker." if report.broker == "ok" else "Start Redis."
    return _found("Bells", "wrong", f"None will ring by itself. {remedy}")


def _sleep() -> Finding:
    kept = "The server keeps this computer awake, but not with its lid shut. " if settings.KEPT_AWAKE else ""
    where = SLEEP_SETTINGS.get(sys.platform, "its settings")
    return _found("Sleep", "check", f"{kept}Plug it in, leave its lid open, and turn sleep off in {where}.")


def _seats(campaign: Campaign, seats: Iterable[Seat], *, named: bool) -> Finding:
    topic = f"Seats of {campaign.name}" if named else "Seats"
    joined, state = presence.joined(campaign), state_at(campaign, campaign.seq)
    awaited = [seat for seat in seats if seat.name not in joined and seat.role != Role.SPECTATOR]
    if not awaited:
        return _found(topic, "ok", "All have joined.")
    names = listed([state.seat_name(seat.name) for seat in sorted(awaited, key=lambda seat: seat.pk)])
    return _found(topic, "check", f"Not joined yet: {names}. Hand out their cards, from the Seats page.")
