"""What a verifier finds of an export: a fault, or its counts."""

import re
from dataclasses import dataclass

from rules.engine.desk.founding import Parent


class Unsound(Exception):
    """One line, which names the first place at fault."""

    @property
    def seq(self) -> int:
        """0 if it names no entry."""
        return int(found[1]) if (found := re.match(r"Entry (\d+):", str(self))) else 0


@dataclass
class Findings:
    name: str = ""
    entries: int = 0
    face_down: int = 0
    secrets_opened: int = 0
    secrets_set_by_ruling: int = 0
    first_face_down: int = 0
    corrections: int = 0
    restores: int = 0
    server_rolls: int = 0
    entered_rolls: int = 0
    draws: int = 0
    parent: Parent | None = None
    ended: bool = False
    seed_chosen: bool = False
    rules_changed: bool = False  # Since it was set up, so today's limits are not its own.
    public_key: str = ""
