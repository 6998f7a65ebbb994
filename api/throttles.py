"""Rate limits, as token buckets in each process."""

import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from math import ceil
from threading import Lock

from cachetools import LRUCache
from django.conf import settings

from api.problems import ProblemError, not_found
from campaigns import credentials, statements
from campaigns.models import Seat
from rules.engine.log.codec import codec_for
from rules.engine.play.submissions import ActionRequest


@dataclass
class Throttle:
    what: str
    burst: int
    per_second: float
    _levels: LRUCache[Hashable, tuple[float, float]] = field(default_factory=lambda: LRUCache(100_000))
    _lock: Lock = field(default_factory=Lock)

    def take(self, key: Hashable, cost: int = 1) -> None:
        """Raises 429 if there is not that much left. A negative cost gives back."""
        with self._lock:
            now = time.monotonic()
            left, then = self._levels.get(key, (self.burst, now))
            left = min(self.burst, left + (now - then) * self.per_second) - cost
            if left < 0:
                wait = ceil(-left / self.per_second)
                raise ProblemError(
                    429, "too_fast", f"Too many {self.what}. Try again in {wait} s.", retry_after=wait
                )
            self._levels[key] = left, now


SEATS = Throttle("requests from this seat", settings.SEAT_BURST, settings.SEAT_RATE)
# A hall shares one address, so mistyping never shuts out a right code. Only a flood of guesses does.
MISTYPES = Throttle("wrong codes", burst=20, per_second=0.5)
GUESSES = Throttle("wrong codes", burst=2000, per_second=20)
FORKS = Throttle("forks of this campaign", burst=20, per_second=1 / 60)

# By action. Each has its own, so that a flood of one holds up nothing else that the seat does.
CHATTER = {
    tag: Throttle(f"{what} from this seat", burst=30, per_second=1)
    for tag, what in (("send_message", "messages"), ("roll_dice", "rolls"), ("submit_orders", "orders"))
}


def pace(seat: Seat, request: ActionRequest) -> None:
    """Raises 429 for too much chatter. An action that is sent again always gets its receipt."""
    kind = codec_for(seat.campaign.ruleset).actions.get(request.type)
    if (
        kind
        and kind.of_campaign
        and kind.tag in CHATTER
        and not statements.receipt_of(seat.campaign, request.id)
    ):
        SEATS.take(seat.pk, -1)  # It is counted here instead.
        CHATTER[kind.tag].take(seat.pk)


def join(code: str, address: str) -> tuple[Seat, str]:
    GUESSES.take(address)
    if joined := credentials.join(code):
        GUESSES.take(address, -1)
        return joined
    MISTYPES.take(address)
    raise not_found("No seat has this join code.")
