"""Each side spreads a budget face down. The bids are opened when all are in, or else at the bell."""

from collections.abc import Iterator
from contextlib import suppress
from math import floor
from typing import Annotated, Self

from pydantic import Field

from rules.dice import Dice
from rules.homebrew.book.parts import Contest
from rules.homebrew.buttons import Subject, side_meant
from rules.homebrew.changes import Addressed
from rules.homebrew.language.kinds import CAMPAIGN, Unworkable
from rules.homebrew.language.world import Place, World
from rules.homebrew.periods import next_to_run
from rules.homebrew.running import Run
from rules.homebrew.state import Bidding, State
from rules.prose import listed
from rules.refusals import Refused, look_up
from rules.ruleset import Action, Event, Events
from rules.seats import Role, Seat
from rules.values import Hour, Id

LARGEST_BID = 1_000_000_000


class ContestEvent(Event[State]):
    contest: str
    hour: int
    sentence: str

    def subjects(self) -> tuple[str, ...]:
        return (f"contests.{self.contest}",)

    def describe(self, state: State) -> str:
        return self.sentence


class BidSealed(Addressed, ContestEvent):
    tag = "bid_sealed"
    side: str
    spread: dict[str, int]

    def evolve(self, state: State) -> None:
        state.contests[self.contest].sealed[self.side] = self.spread

    def seal(self) -> str:
        return f"bid/{self.contest}/{self.side}"


class BidsOpened(ContestEvent):
    tag = "bids_opened"
    bids: dict[str, dict[str, int]] = Field(description="By side. One that made none is left out.")

    def evolve(self, state: State) -> None:
        state.contests[self.contest] = Bidding(self.hour + 1, opened=self.bids)

    def opens(self) -> tuple[str, ...]:
        return tuple(f"bid/{self.contest}/{side}" for side in self.bids)

    def agrees_with(self, sealed: Event[State]) -> bool:
        return isinstance(sealed, BidSealed) and (sealed.hour, sealed.spread) == (
            self.hour,
            self.bids.get(sealed.side),
        )


class BidsLapsed(ContestEvent):
    tag = "bids_lapsed"

    def evolve(self, state: State) -> None:
        state.contests[self.contest] = Bidding(self.hour + 1)


class Bid(Action[State]):
    """Spread the side's budget face down. It can be revised until the bids are opened."""

    tag = "bid"
    roles = (Role.STAFF,)
    editable = ("spread",)
    side: Id | None = Field(None, description="Needed only from an umpire who has no side.")
    contest: Id
    hour: Hour
    spread: Annotated[dict[Subject, Annotated[int, Field(ge=0, le=LARGEST_BID)]], Field(max_length=2000)] = (
        Field(description="By thing. If the contest is over nothing, the one key is `campaign`.")
    )

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        side = side_meant(state, seat, self.side)
        contest = look_up("contest", self.contest, state.book.contests)
        world, period = state.world(), state.hour_word()
        if self.hour != (now := state.contests[self.contest].period):
            raise Refused(
                "wrong_hour", None, f"hour: bids are being taken for {period} {now}, not {self.hour}."
            )
        things = over(world, contest)
        budget = budget_of(world, contest, side)
        placed = sum(self.spread.values())
        for key in self.spread:
            look_up("subject", key, dict.fromkeys(things))
        # Opened bids that had to add up to a secret budget would give it away.
        whole = contest.budget_is_public and things not in ([], [CAMPAIGN])
        if placed > budget or (placed < budget and whole):
            raise Refused("wrong_total", None, f"spread: this places {placed}, and the budget is {budget}.")
        spread = {key: amount for key in things if (amount := self.spread.get(key))}
        told = (
            f"{state.name_of(side)} bids in {contest.name}, {period} {now}: {_told(world, contest, spread)}."
        )
        yield BidSealed(
            readers=state.told_as(side),
            contest=self.contest,
            hour=now,
            side=side,
            spread=spread,
            sentence=told,
        )

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        world = state.world()
        for key, contest in state.book.contests.items() if seat.side else ():  # An umpire acts for a staff.
            things = over(world, contest)
            each, spare = divmod(budget_of(world, contest, seat.side or ""), len(things) or 1)
            spread = {thing: each + (number < spare) for number, thing in enumerate(things)}
            yield cls(side=seat.side, contest=key, hour=state.contests[key].period, spread=spread)


class OpenBids(Action[State]):
    tag = "open_bids"
    system = True
    contest: Id
    hour: Hour

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        contest, bidding = look_up("contest", self.contest, state.book.contests), state.contests[self.contest]
        silent, when = _silent(state, self.contest), f"{contest.name} in {state.hour_word()} {self.hour}"
        if self.hour != bidding.period or (silent and self.hour >= state.hour):
            raise Refused("not_due", None, f"The bids for {when} are not due to be opened.")
        if silent and contest.lapses:
            told = f"{when} lapses, with no bid from {listed(str(state.name_of(side)) for side in silent)}."
            yield BidsLapsed(contest=self.contest, hour=self.hour, sentence=told)
            return
        run = Run(state, dice, self.hour)
        bids = {side: bidding.sealed[side] for side in state.things["side"] if side in bidding.sealed}
        hands = "; ".join(
            f"{state.name_of(side)} {_told(run.world, contest, each)}" for side, each in bids.items()
        )
        yield BidsOpened(
            contest=self.contest,
            hour=self.hour,
            bids=bids,
            sentence=f"The bids for {when} are opened: {hands or 'there are none'}.",
        )
        _lay_out(run.world, contest, bids)
        run.fire(self.contest)
        yield from run.events(run.minutes.all_keepers if state.touches_secrets(self.contest) else ())


def over(world: World, contest: Contest) -> list[str]:
    with suppress(Unworkable):
        return list(contest.over(Place(world, CAMPAIGN)))
    return []


def budget_of(world: World, contest: Contest, side: str) -> int:
    with suppress(Unworkable):
        return floor(max(0, min(LARGEST_BID, contest.budget(Place(world, side)))))
    return 0


def late(state: State) -> Iterator[OpenBids]:
    """Before the bell's rules, and after any earlier ones that wait for dice."""
    waiting = next_to_run(state)
    last = waiting.period - (waiting.when != "bell") if waiting else state.hour - 1
    return (
        OpenBids(contest=key, hour=each.period) for key, each in state.contests.items() if each.period <= last
    )


def complete(state: State) -> Iterator[OpenBids]:
    for key, each in state.contests.items() if not (state.night or next_to_run(state)) else ():
        if each.period == state.hour and each.sealed and not _silent(state, key):
            yield OpenBids(contest=key, hour=each.period)


def _silent(state: State, key: str) -> list[str]:
    """Nobody waits for a side that is known to have nothing."""
    contest, world = state.book.contests[key], state.world()
    waited_for = (side for side in state.things["side"] if side not in state.contests[key].sealed)
    return [side for side in waited_for if not contest.budget_is_public or budget_of(world, contest, side)]


def _lay_out(world: World, contest: Contest, bids: dict[str, dict[str, int]]) -> None:
    """Each side has a bid on each thing, if only of 0."""
    key = {"side": "target"}.get(contest.over_kind, contest.over_kind)
    for thing in dict.fromkeys(
        (*over(world, contest), *(thing for spread in bids.values() for thing in spread))
    ):
        for side, friends in world.cast.friends.items():
            rivals = [spread.get(thing, 0) for other, spread in bids.items() if other not in friends]
            where = "" if thing == CAMPAIGN else f" at {world.told(contest.over_kind, thing)}"
            world.things["bid"][f"{side}-at-{thing}"] = {
                "name": world.told("side", side) + where,
                "side": side,
                key: thing,
                "amount": bids.get(side, {}).get(thing, 0),
                "rival": max(rivals, default=0),
            }


def _told(world: World, contest: Contest, spread: dict[str, int]) -> str:
    parts = (
        str(n) if key == CAMPAIGN else f"{world.told(contest.over_kind, key)} {n}"
        for key, n in spread.items()
    )
    return ", ".join(parts) or "nothing"
