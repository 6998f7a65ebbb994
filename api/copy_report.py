"""How the running copy is doing. Its keeper writes here, and `/health` and the pages read."""

from dataclasses import dataclass
from time import monotonic
from typing import Literal

from django.db import connection
from pydantic import Field

from rules.values import Frozen

CopyState = Literal["none", "waiting", "other_game", "ok", "behind", "missing", "full", "failing"]
BEHIND_SECONDS = 10  # Twice what is promised, so that one slow write raises no alarm.


class RunningCopy(Frozen):
    state: CopyState = Field(
        description="None: no `--backup-to`. Waiting: there is nothing to copy yet. Other game: nor is "
        "there, and the folder holds a copy that could be restored. Missing: the folder is gone."
    )
    age_seconds: float | None = Field(description="Since the copy last held everything, if it has yet.")
    same_disk: bool = Field(description="Whether the copy would be lost with the data's own disk.")


@dataclass
class Progress:
    state: CopyState = "none"
    complete_at: float | None = None  # By `monotonic`, since the time may be set.
    same_disk: bool = False
    put_aside: str = ""  # The name that another game's copy was given.


PROGRESS = Progress()


def running_copy() -> RunningCopy | None:
    """None on PostgreSQL. The age is worked out here, so that it grows while a write hangs."""
    if connection.vendor != "sqlite":
        return None
    state, at = PROGRESS.state, PROGRESS.complete_at
    age = None if at is None else round(monotonic() - at, 1)
    late = state == "ok" and (age is None or age > BEHIND_SECONDS)
    return RunningCopy(state="behind" if late else state, age_seconds=age, same_disk=PROGRESS.same_disk)
