"""Where units are, the state that they are in, and how they break down and form up (NW-17, NW-23)."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from rules.dice import Dice
from rules.next_war.cadres import revealing
from rules.next_war.orders import Fields, Group, Order, UnitEvent, living, names, side_of, unit_named
from rules.next_war.scenario import Arm, Hex, Side
from rules.next_war.state import State, Unit
from rules.prose import listed
from rules.refusals import Refused
from rules.ruleset import Events
from rules.seats import Seat
from rules.values import Frozen, Id

MECHANIZED_REGIMENTS = {"13B15": "3D2", "11C12": "2D2", "10B12": "2D2", "10C12": "2D2", "9C14": "2D2"}
REGIMENT_STEPS = 2
FRENCH_AIRBORNE = "9C9"


class UnitReported(UnitEvent):
    tag = "unit_reported"
    hex: str | None = None
    tactical: bool | None = None
    fatigue: int | None = None
    jammed: bool | None = None

    def change(self, unit: Unit) -> None:
        for name, value in self.model_dump(exclude={"unit"}, exclude_none=True).items():
            setattr(unit, name, value)

    def tell(self, state: State) -> str:
        said = (
            (self.hex, f"is in {self.hex}"),
            (self.tactical, f"is {'in' if self.tactical else 'out of'} tactical mode"),
            (self.fatigue, f"has fatigue {self.fatigue}"),
            (self.jammed, f"is {'under' if self.jammed else 'free of'} enemy EW"),
        )
        return listed(words for value, words in said if value is not None)


class Regiment(Frozen):
    id: str
    arm: Arm
    counter: str
    steps: int = 2
    lost: int


class BrokeDown(UnitEvent):
    tag = "broke_down"
    rules = ("NW-17",)
    regiments: tuple[Regiment, ...]

    def evolve(self, state: State) -> None:
        division = state.units[self.unit]
        for number, each in enumerate(self.regiments, 1):
            state.units[each.id] = replace(
                division,
                name=f"{division.name}, regiment {number}",
                kind="regiment",
                arm=each.arm,
                counter=each.counter,
                steps=each.steps,
                lost=each.lost,
            )
        division.reorganised = True

    def tell(self, state: State) -> str:
        return f"breaks down into {listed(f'a {each.arm} {each.counter}' for each in self.regiments)}"


class FormedUp(UnitEvent):
    tag = "formed_up"
    rules = ("NW-17",)
    brigades: tuple[str, ...]
    counter: str = "9C9"

    def evolve(self, state: State) -> None:
        base, brigades = state.units[self.unit], [state.units[key] for key in self.brigades]
        base.kind, base.counter = "division", self.counter
        base.steps, base.lost = sum(each.steps for each in brigades), sum(each.lost for each in brigades)
        base.cadre = min(each.cadre for each in brigades)
        for brigade in brigades:
            brigade.reorganised = True

    def tell(self, state: State) -> str:
        return f"takes in {names(state.units, self.brigades)}, and is now a {self.counter} division"


class ShockTested(UnitEvent):
    tag = "shock_tested"
    rules = ("NW-23",)
    case: str
    die: int | None
    shaken: bool

    def change(self, unit: Unit) -> None:
        unit.shaken |= self.shaken

    def tell(self, state: State) -> str:
        rolled = f"rolls {self.die} and " if self.die else ""
        return f"{rolled}is {'shaken' if self.shaken else 'not shaken'} under case {self.case}"


class ReportUnit(Order):
    """Report a unit's hex, mode, fatigue or enemy EW."""

    tag = "report_unit"
    unit: Id
    hex: Hex | None = None
    tactical: bool | None = None
    fatigue: Annotated[int, Field(ge=0, le=9)] | None = None
    jammed: bool | None = None

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        side_of(seat, unit_named(state, self.unit))
        if not (news := self.model_dump(exclude={"turn", "phase", "unit"}, exclude_none=True)):
            raise Refused("nothing_reported", None, "Give a hex, mode, fatigue or EW effect.")
        yield UnitReported(unit=self.unit, **news)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        return ({"unit": key, "hex": unit.hex} for key, unit in living(state.units, side).items())


class BreakDown(Order):
    """Break a Pact tank or mechanized division into three regiments."""

    tag = "break_down"
    unit: Id

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        side_of(seat, unit := unit_named(state, self.unit))
        if not _breaks_down(unit):
            raise Refused("wrong_kind", "NW-17", f"{unit.name} is not a Pact tank or mechanized division.")
        keys = [f"{self.unit}-{number}" for number in (1, 2, 3)]
        if taken := [key for key in keys if key in state.units]:
            why = f"{state.units[taken[0]].name} is listed as if it were one of its regiments."
            raise Refused("name_taken", None, why)
        printed = unit.mechanized_regiment.rstrip("0123456789")
        counters = {
            "tank": unit.tank_regiment,
            "mechanized": MECHANIZED_REGIMENTS.get(unit.counter, f"{printed}2"),
        }
        arms: tuple[Arm, ...] = (unit.arm, unit.arm, "tank" if unit.arm == "mechanized" else "mechanized")
        yield from revealing(state, [self.unit])
        yield BrokeDown(
            unit=self.unit,
            regiments=tuple(
                Regiment(
                    id=key,
                    arm=arm,
                    counter=counters[arm],
                    steps=REGIMENT_STEPS,
                    lost=len(range(index, unit.lost, 3)),
                )
                for index, (key, arm) in enumerate(zip(keys, arms, strict=True))
            ),
        )

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        return (
            {"unit": key} for key, unit in reversed(living(state.units, side).items()) if _breaks_down(unit)
        )


class FormDivision(Order):
    """Form the French 9C9 from its base and any two airborne brigades in the base's hex."""

    tag = "form_division"
    base: Id
    brigades: Annotated[Group, Field(min_length=2, max_length=2)]

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        base, *brigades = (unit_named(state, key) for key in (self.base, *self.brigades))
        side_of(seat, base, *brigades)
        if not (
            _french_airborne(base, "base") and all(_french_airborne(each, "brigade") for each in brigades)
        ):
            raise Refused("wrong_kind", "NW-17", "It takes the French airborne base and two of its brigades.")
        if any(each.hex != base.hex for each in brigades):
            raise Refused("not_stacked", "NW-17", f"brigades: both must be in {base.hex}, with the base.")
        yield from revealing(state, (self.base, *self.brigades))
        yield FormedUp(unit=self.base, brigades=self.brigades, counter=FRENCH_AIRBORNE)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        for key, base in living(state.units, side).items():
            if _french_airborne(base, "base"):
                stack = state.units_in(base.hex, side)
                if len(found := [name for name in stack if _french_airborne(stack[name], "brigade")]) > 1:
                    yield {"base": key, "brigades": tuple(found[:2])}


class ShakeUnit(Order):
    """Apply case 51.71 to a Pact unit, or roll for it under 51.21."""

    tag = "shake_unit"
    unit: Id
    case: Literal["51.21", "51.71"]

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        if side_of(seat, unit := unit_named(state, self.unit)) != "pact":
            raise Refused("wrong_side", "NW-23", f"{unit.name} does not belong to the Pact.")
        die = dice.roll(1, "shock", self.unit, state.when)[0] if self.case == "51.21" else None
        yield ShockTested(unit=self.unit, case=self.case, die=die, shaken=die is None or die <= 2)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        return ({"unit": key, "case": "51.21"} for key in living(state.units, side) if side == "pact")


def _breaks_down(unit: Unit) -> bool:
    return (unit.side, unit.kind) == ("pact", "division") and unit.arm in ("tank", "mechanized")


def _french_airborne(unit: Unit, kind: str) -> bool:
    return (unit.nation, unit.arm, unit.kind) == ("french", "airborne", kind)
