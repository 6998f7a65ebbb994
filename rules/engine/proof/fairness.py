"""How each seat's and side's dice fell against their exact expectation, and what each umpire ruled."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from math import erfc, sqrt
from typing import Literal

from pydantic import Field

from rules.dice import Roll
from rules.engine.campaign import CampaignState
from rules.engine.corrections.disputes import DisputeSettled
from rules.engine.corrections.replacements import HistoryCorrected
from rules.engine.corrections.rulings import RulingIssued
from rules.engine.corrections.summaries import CHANGES
from rules.engine.log.records import ShownEvent
from rules.prose import counted
from rules.values import Frozen

MOST_EXACT_PIPS = 4000  # Above so many sides in all, the normal curve is as good, and far quicker.
RARE = 0.05
NO_SEAT = "No seat"


class Luck(Frozen):
    of: Literal["side", "seat"]
    name: str
    entered: bool = Field(description="Real dice, as against the server's.")
    dice: int
    total: int
    expected: float
    chance: float = Field(description="That fair dice fall at least this far from it, either way.")


class Umpiring(Frozen):
    name: str
    rulings: int
    upheld: dict[str, int] = Field(description="Disputes settled by changing something, by who raised them.")
    rejected: dict[str, int] = Field(description="Those settled with no change.")


class Fairness(Frozen):
    dice: list[Luck]
    on_chance: str
    umpires: list[Umpiring]


@dataclass
class _Umpire:
    rulings: int = 0
    settled: dict[bool, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))


def fairness_of(events: Iterable[ShownEvent], state: CampaignState) -> Fairness:  # type: ignore[type-arg]
    """Of the events as logged, so a roll counts though it was voided. `state` is there for the seats."""
    seats, umpires = state.seats | state.departed, defaultdict[str, _Umpire](_Umpire)
    rolls: dict[tuple[str, tuple[int, ...]], tuple[str | None, Roll]] = {}
    ruling = None
    for event in events:
        for seat, roll in _rolls(event):
            subject = roll.label.split("/")[1]
            by_player = seat in seats and not seats[seat].neutral_umpire
            owner = seat if by_player or not (subject in seats or subject in state.sides) else subject
            rolls.setdefault((roll.label, roll.faces), (owner, roll))
        if isinstance(event.data, RulingIssued):
            umpires[(ruling := event).data.by].rulings += 1
        elif isinstance(event.data, DisputeSettled) and ruling and ruling.action == event.action:
            changed = bool(ruling.input and any(ruling.input.data.get(name) for name in CHANGES))
            umpires[ruling.data.by].settled[changed][state.seat_name(event.data.by)] += 1
    thrown: dict[tuple[Literal["side", "seat"], str, bool], list[Roll]] = defaultdict(list)
    for owner, roll in rolls.values():
        side = owner if owner in state.sides else seats[owner].side if owner in seats else None
        if side:
            thrown["side", state.side_name(side), roll.entered].append(roll)
        if owner not in state.sides:
            thrown["seat", state.seat_name(owner) if owner else NO_SEAT, roll.entered].append(roll)
    dice = [_luck(*key, thrown[key]) for key in sorted(thrown, key=lambda key: (key[0] == "seat", *key[1:]))]
    return Fairness(
        dice=dice,
        on_chance=_on_chance(dice),
        umpires=[
            Umpiring(
                name=state.seat_name(name),
                rulings=each.rulings,
                upheld=each.settled[True],
                rejected=each.settled[False],
            )
            for name, each in umpires.items()
        ],
    )


def _rolls(event: ShownEvent) -> Iterator[tuple[str | None, Roll]]:
    """With those that a correction carries."""
    yield from ((event.on_behalf_of or event.seat, roll) for roll in event.dice)
    for part in event.data.replacements if isinstance(event.data, HistoryCorrected) else ():
        for body in filter(None, part.events.values()):
            seat = body.get("on_behalf_of") or body.get("seat")
            made = body.get("dice")
            yield from ((seat and str(seat), Roll.model_validate(each)) for each in made or ())  # type: ignore[misc,union-attr]


def _luck(of: Literal["side", "seat"], name: str, entered: bool, rolls: list[Roll]) -> Luck:
    sides, total = [roll.sides for roll in rolls for _ in roll.faces], sum(roll.total for roll in rolls)
    expected = sum(each + 1 for each in sides) / 2
    chance = chance_of(sides, abs(total - expected))
    return Luck(
        of=of, name=name, entered=entered, dice=len(sides), total=total, expected=expected, chance=chance
    )


def chance_of(sides: list[int], gap: float) -> float:
    """That fair dice of these sizes add up to at least so far from their expectation."""
    if sum(sides) > MOST_EXACT_PIPS:
        return min(1, erfc((gap - 0.5) / sqrt(sum(each * each - 1 for each in sides) / 6)))
    shares = [1.0]  # Of each total, from the least.
    for each in sides:
        sums = [*accumulate([0.0] * each + shares + [0.0] * (each - 1))]
        shares = [(high - low) / each for low, high in zip(sums, sums[each:], strict=False)]
    middle = (len(shares) - 1) / 2
    return min(1, max(0, sum(share for at, share in enumerate(shares) if abs(at - middle) >= gap)))


def _on_chance(dice: list[Luck]) -> str:
    if not dice:
        return "No dice were rolled."
    oddest = min(dice, key=lambda each: each.chance)
    overall, kind = min(1, oddest.chance * len(dice)), "real" if oddest.entered else "server"
    verdict = (
        f"Allowing for all the comparisons, fair dice give something so odd in at most {percent(overall)} of "
        "campaigns. That is a reason to look at those rolls, and no proof of anything."
        if overall < RARE
        else "Among so many comparisons, that is what fair dice do."
    )
    return (
        f"This makes {counted(len(dice), 'comparison')}, and about one in twenty will have a chance under 5% "
        f"by luck alone. The oddest is the {kind} dice of {oddest.name}, at {percent(oddest.chance)}. "
        f"{verdict} Only totals are compared. High is not always good. A side counts its seats' dice."
    )


def percent(chance: float) -> str:
    return "under 0.1%" if chance < 0.001 else f"{chance:.1%}" if chance < 0.1 else f"{chance:.0%}"
