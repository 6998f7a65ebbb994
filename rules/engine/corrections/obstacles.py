"""Why a corrected history cannot stand, and how much of that its umpire may be told."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from rules.engine.log.records import Record
from rules.prose import quoted, words
from rules.refusals import Forbidden, Refused
from rules.ruleset import Game, Ruleset
from rules.seats import Seat

ON_DICE = "It may be refused, if the new dice do not fit the play that followed."
ON_SECRETS = "It may be refused because of the other side's secrets. An umpire with no side can see whether."


class OpensASecret(Forbidden):
    def __init__(self) -> None:
        super().__init__("This ruling would open a secret, so it is for an umpire with no side.")


@dataclass
class Obstacles:
    ruleset: Ruleset[Any]
    seat: Seat
    passes_secrets: bool = False  # The history has entries that are face down to the seat.
    found: bool = False  # Secret ones too.
    certain: list[str] = field(default_factory=list)
    on_these_dice: list[str] = field(default_factory=list)  # Other dice might give others, or none.
    new_dice: bool = False  # So far, among those that the seat can see.
    play_follows_dice: bool = False
    unreadable: bool = False  # An event that the seat can see could not even be applied.
    _after_new_dice: bool = False

    def add(self, text: str | None) -> None:
        """None for one that the seat may not be told of."""
        self.found = True
        if text:
            (self.on_these_dice if self.new_dice else self.certain).append(text)

    def note_play(self, events: Sequence[Record]) -> None:
        in_play = any(self.seat.sees(each.audience) and not each.data.of_campaign for each in events)
        self.play_follows_dice |= self._after_new_dice and in_play
        self._after_new_dice = self.new_dice

    def cannot_hold(self, head: Record) -> None:
        if not self.seat.sees(head.audience):
            self.add(None)
            return
        which = quoted(head.text or words(head.type))
        advice = "Void it too or, if a choice is now missing before it, insert that."
        self.add(
            f"Nor {which}." if self.unreadable else f"The corrected history cannot hold {which}. {advice}"
        )
        self.unreadable = True

    @contextmanager
    def noting_what_hangs_on_dice(self) -> Iterator[None]:
        """Any other refusal stands: no roll gives a seat more rights, or makes what an action names."""
        try:
            yield
        except Refused as refused:
            anyway = refused.code.startswith(("forbidden", "unknown_")) and not isinstance(
                refused, OpensASecret
            )
            if anyway or not self.new_dice:
                raise
            self.add(refused.detail)
            self.unreadable = True

    def check(self, corrected: Game, present: Game) -> None:
        """What today's rules object to in the game as it stands is not the ruling's doing."""
        if not self.unreadable and (breaches := list(self.ruleset.check(corrected))):
            there = set(self.ruleset.check(present))
            seen = set(self.ruleset.breaches_seen(corrected, self.seat))
            for breach in breaches:
                if breach not in there:
                    self.add(breach if breach in seen else None)

    @property
    def told(self) -> bool:
        return bool(self.certain or self.on_these_dice)

    @property
    def blind(self) -> bool:
        return self.passes_secrets and self.ruleset.keeps_secrets

    def doubts(self) -> list[str]:
        examples = [f"With the example dice: {text}" for text in self.on_these_dice]
        on_dice = [ON_DICE, *examples] if examples or self.play_follows_dice else []
        return [] if self.certain else on_dice + ([ON_SECRETS] if self.blind else [])

    def reasons(self) -> list[str]:
        """For the refusal of the ruling that this is the trial of."""
        if self.certain:
            return self.certain
        if not self.new_dice:
            return [
                "The corrected history does not fit the other side's secrets. Ask an umpire with no side."
            ]
        or_secrets = ", or the other side's secrets do not" if self.blind else ""
        return [
            f"The new dice do not fit the play that followed{or_secrets}.",
            "They will be the same if you ask again, so void what depended on the old ones as well.",
            *self.doubts()[1 : 1 + len(self.on_these_dice)],
        ]
