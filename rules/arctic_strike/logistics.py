"""LORIs are spent on combat and driven back from the base (AS-13 to AS-16, AS-18)."""

from collections.abc import Iterator
from typing import Literal, Self

from pydantic import Field

from rules.arctic_strike.orders import BattlegroupEvent, BattlegroupOrder
from rules.arctic_strike.state import Battlegroup, State
from rules.dice import Dice
from rules.prose import counted, in_words
from rules.refusals import Refused
from rules.ruleset import Action, Event, Events
from rules.seats import Seat
from rules.values import Hour


class HourOfCombat(BattlegroupEvent):
    hour: int
    late: bool = Field(description="Reported after the hour had ended.")


class CombatReported(HourOfCombat):
    tag = "combat_reported"
    rules = ("AS-14",)

    def change(self, group: Battlegroup) -> None:
        if self.hour not in group.charged:
            group.fought.add(self.hour)

    def tell(self, state: State, name: str) -> str:
        return f"{name} reports{', late,' if self.late else ''} that it fought in hour {self.hour}."


class LoriSpent(HourOfCombat):
    tag = "lori_spent"
    rules = ("AS-13", "AS-14", "AS-15")
    to_base: bool = Field(description="False if the base is lost, and the LORI with it.")

    def change(self, group: Battlegroup) -> None:
        _settle(group, self.hour)
        group.loris -= 1
        if self.to_base:
            group.base.loris += 1
        else:
            group.loris_lost += 1

    def tell(self, state: State, name: str) -> str:
        paid = "sends a LORI to its base" if self.to_base else "uses up a LORI, having no base,"
        return f"{name} {paid} for fighting in hour {self.hour}."


class LoriWaived(HourOfCombat):
    tag = "lori_waived"
    because: Literal["none_left", "in_contact", "part_hour"]

    def change(self, group: Battlegroup) -> None:
        _settle(group, self.hour)
        if self.because == "none_left":
            group.unpaid = self.hour

    def cites(self) -> tuple[str, ...]:
        return ("AS-14", "AS-18") if self.because == "in_contact" else ("AS-14",)

    def tell(self, state: State, name: str) -> str:
        why = {
            "none_left": "it has no LORI left",
            "in_contact": "it is in contact with its base",
            "part_hour": "the day ended before the bell",
        }[self.because]
        return f"{name} pays nothing for fighting in hour {self.hour}: {why}."


class LogisticsResolved(Event[State]):
    tag = "logistics_resolved"
    routine = True
    rules = ("AS-14",)
    hour: int
    fought: int

    def describe(self, state: State) -> str:
        return (
            f"Supply is settled for hour {self.hour}, in which {counted(self.fought, 'battlegroup')} fought."
        )


class LoriDelivered(BattlegroupEvent):
    tag = "lori_delivered"
    rules = ("AS-15", "AS-16")

    def change(self, group: Battlegroup) -> None:
        group.base.loris -= 1
        group.loris += 1

    def tell(self, state: State, name: str) -> str:
        return f"A LORI reaches the CO of {name}."


class LoriDestroyed(BattlegroupEvent):
    tag = "lori_destroyed"
    rules = ("AS-15", "AS-16")
    where: Literal["co", "base"]

    def change(self, group: Battlegroup) -> None:
        group.loris_lost += 1
        if self.where == "co":
            group.loris -= 1
        else:
            group.base.loris -= 1

    def tell(self, state: State, name: str) -> str:
        place = "with its CO" if self.where == "co" else "at its base or on the road"
        return f"{name} loses a LORI {place}."


class ReportCombat(BattlegroupOrder):
    """Say that any unit of the battlegroup fought in an hour. Saying it twice costs no more."""

    tag = "report_combat"
    counted_at_bell = True
    hour: Hour

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        if self.hour > state.hour:
            raise Refused("wrong_hour", "AS-14", f"hour: hour {self.hour} has not begun.")
        # The fight that broke it may well be reported after the break.
        if group.broken and group.broke_in and self.hour > group.broke_in[0]:
            raise Refused("broken", "AS-20", f"{group.name} is broken, and cannot fight until rallied.")
        late = self.hour < state.hour or state.night
        yield CombatReported(battlegroup=self.battlegroup, hour=self.hour, late=late)
        if late and self.hour not in group.charged:
            yield _charge(self.battlegroup, group, self.hour, late=True, free=self.hour in state.free_hours)

    @classmethod
    def options(cls, state: State, key: str, group: Battlegroup) -> Iterator[Self]:
        for hour in (state.hour, state.hour - 1):
            if hour > 0 and hour not in group.fought and hour not in group.charged:
                yield cls(battlegroup=key, hour=hour)


class DeliverLori(BattlegroupOrder):
    """A LORI has driven from the base back to the CO."""

    tag = "deliver_lori"
    hour: Hour | None = Field(None, description="Only if it came in an earlier hour.")

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        if self.hour and self.hour > max(1, state.hour):
            raise Refused("wrong_hour", "AS-16", f"hour: hour {self.hour} has not begun.")
        if group.base.lost:
            raise Refused("base_lost", "AS-17", f"{group.name} has lost its base, so resupply has ended.")
        if group.loris >= state.loris_issued:
            full = in_words(state.loris_issued, "LORI")
            raise Refused("loris_full", "AS-16", f"The CO of {group.name} already holds {full}.")
        if not group.base.loris:
            raise Refused("no_lori", "AS-16", f"{group.name} has no LORI at its base.")
        yield LoriDelivered(battlegroup=self.battlegroup)
        if self.hour and self.hour <= group.unpaid:  # It was there when that hour's bell found none.
            yield LoriSpent(battlegroup=self.battlegroup, hour=group.unpaid, late=True, to_base=True)


class DestroyLori(BattlegroupOrder):
    """A LORI has been knocked out."""

    tag = "destroy_lori"
    where: Literal["co", "base"] = Field(description="A LORI on the road counts as at the base.")

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        if not (group.loris if self.where == "co" else group.base.loris):
            raise Refused("no_lori", "AS-16", f"{group.name} has no LORI there.")
        yield LoriDestroyed(battlegroup=self.battlegroup, where=self.where)

    @classmethod
    def options(cls, state: State, key: str, group: Battlegroup) -> Iterator[Self]:
        yield from (cls(battlegroup=key, where="co"), cls(battlegroup=key, where="base"))


class LogisticsTick(Action[State]):
    tag = "logistics_tick"
    system = final = True
    hour: Hour

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        return settle_supply(state, self.hour)


def settle_supply(state: State, hour: int, *, free: bool = False) -> Events:
    charges = [
        _charge(key, group, hour, late=False, free=free)
        for key, group in state.battlegroups.items()
        if hour in group.fought
    ]
    yield from charges
    yield LogisticsResolved(hour=hour, fought=len(charges))


def _charge(key: str, group: Battlegroup, hour: int, *, late: bool, free: bool) -> HourOfCombat:
    if free:
        return LoriWaived(battlegroup=key, hour=hour, late=late, because="part_hour")
    if group.airborne and group.base.in_contact and not group.base.lost:
        return LoriWaived(battlegroup=key, hour=hour, late=late, because="in_contact")
    if not group.loris:
        return LoriWaived(battlegroup=key, hour=hour, late=late, because="none_left")
    return LoriSpent(battlegroup=key, hour=hour, late=late, to_base=not group.base.lost)


def _settle(group: Battlegroup, hour: int) -> None:
    group.fought.discard(hour)
    group.charged.add(hour)
    if group.unpaid == hour:
        group.unpaid = 0
