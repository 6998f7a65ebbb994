"""What recce and electronic warfare units do in their initiative phase (AS-27 to AS-30).

The effects run out in `turns.PlayerTurnEnded`.
"""

from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field

from rules.arctic_strike.orders import (
    BattlegroupEvent,
    BattlegroupOrder,
    require_on_table,
    require_turn,
    surviving,
)
from rules.arctic_strike.scenario import Arm
from rules.arctic_strike.state import Battlegroup, State
from rules.days import require_play, this_hour
from rules.dice import Dice
from rules.prose import counted
from rules.refusals import Refused, look_up
from rules.ruleset import Events
from rules.values import Id, Name, Turn

ECM_RANGE_CM = 50
Distance = Annotated[int, Field(ge=0, le=10_000)]
Use = Literal["boost", "direct_fire", "direct_strike", "reveal"]


def report_reach_cm(face: int) -> int | None:
    """A 1 fails at any distance (AS-28)."""
    return None if face == 1 else 10 * face


class RecceEvent(BattlegroupEvent):
    unit: str

    def change(self, group: Battlegroup) -> None:
        group.units[self.unit].acted += 1


class RecceMoved(RecceEvent):
    tag = "recce_moved"
    rules = ("AS-27",)
    hops: int

    def tell(self, state: State, name: str) -> str:
        return f"The {self.unit} of {name} may take {counted(self.hops, 'hop')} in the command phase."


class RecceShot(RecceEvent):
    tag = "recce_shot"
    rules = ("AS-27", "AS-29")

    def tell(self, state: State, name: str) -> str:
        return f"The {self.unit} of {name} shoots."


class RecceCommunicated(RecceEvent):
    tag = "recce_communicated"
    rules = ("AS-27", "AS-28", "AS-29")
    distance_cm: int
    reach_cm: int | None
    use: Use
    success: bool

    def tell(self, state: State, name: str) -> str:
        result = {
            "boost": "it helps the nearest commander",
            "direct_fire": "an FAO may direct fire on it",
            "direct_strike": "an FAC may direct a strike on it",
            "reveal": "it is revealed to the whole army",
        }[self.use]
        report = f"The {self.unit} of {name} reports on an enemy {self.distance_cm} cm away"
        return f"{report}: {result if self.success else 'the report fails'}."


class EwTried(RecceEvent):
    tag = "ew_tried"
    rules = ("AS-30",)
    mode: Literal["eccm", "ecm"]
    success: bool

    def tell(self, state: State, name: str) -> str:
        result = "succeeds" if self.success else "fails"
        return f"The {self.unit} of {name} tries {self.mode.upper()}, and {result}."


class CommandBoosted(BattlegroupEvent):
    tag = "command_boosted"
    by: Literal["recce", "eccm"]

    def change(self, group: Battlegroup) -> None:
        group.boost = self.by

    def cites(self) -> tuple[str, ...]:
        return ("AS-28" if self.by == "recce" else "AS-30", "AS-29")

    def tell(self, state: State, name: str) -> str:
        return f"{name} is at +1 CV for the rest of the turn."


class CommandJammed(BattlegroupEvent):
    tag = "command_jammed"
    rules = ("AS-30",)

    def change(self, group: Battlegroup) -> None:
        group.jamming = "coming"

    def tell(self, state: State, name: str) -> str:
        return f"{name} will be at −1 CV in its next player turn."


class RecceOrder(BattlegroupOrder):
    arms: ClassVar[tuple[Arm, ...]] = (Arm.RECCE,)
    unit: Name
    turn: Turn

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        require_play(state)
        require_on_table(state, group)
        require_turn(state, group.table, self.turn, group.side, "AS-27")
        name, unit = surviving(group, self.unit, self.arms, "AS-27")
        if unit.acted >= unit.left:
            raise Refused("already_acted", "AS-27", f"Each {name} of {group.name} has acted this turn.")
        return self.use_action(state, group, name, dice)

    def use_action(self, state: State, group: Battlegroup, unit: str, dice: Dice) -> Events:
        raise NotImplementedError

    def d6(self, state: State, dice: Dice) -> int:
        # One purpose for every mode, so that swapping one for another does not give a fresh die.
        return dice.roll(1, "recce", self.battlegroup, this_hour(state))[0]

    @classmethod
    def options(cls, state: State, key: str, group: Battlegroup) -> Iterator[Self]:
        for name, unit in group.units.items():
            if unit.arm in cls.arms:
                order = {"battlegroup": key, "unit": name, "turn": state.tables[group.table].turn}
                yield from (cls.model_validate(order | more) for more in cls.particulars(state, group))

    @classmethod
    def particulars(cls, state: State, group: Battlegroup) -> Iterable[dict[str, object]]:
        yield {}


class MoveRecce(RecceOrder):
    """Roll for the hops that the unit may take in the command phase."""

    tag = "move_recce"
    arms = (Arm.RECCE, Arm.EW)

    def use_action(self, state: State, group: Battlegroup, unit: str, dice: Dice) -> Events:
        yield RecceMoved(battlegroup=self.battlegroup, unit=unit, hops=self.d6(state, dice))


class ShootWithRecce(RecceOrder):
    """Spend the unit's action on shooting, which is resolved on the table."""

    tag = "shoot_with_recce"

    def use_action(self, state: State, group: Battlegroup, unit: str, dice: Dice) -> Events:
        yield RecceShot(battlegroup=self.battlegroup, unit=unit)


class Communicate(RecceOrder):
    """Report on the nearest enemy."""

    tag = "communicate"
    editable = ("distance_cm",)
    distance_cm: Distance = Field(description="To the nearest enemy that is not recce, seen or not.")
    use: Use
    commander: Id | None = Field(
        None, description="The nearest commander's battlegroup, if not the unit's own."
    )

    def use_action(self, state: State, group: Battlegroup, unit: str, dice: Dice) -> Events:
        commander = self.commander or self.battlegroup
        helped = _on_this_table(state, group, commander, group.side, "AS-28")
        reach = report_reach_cm(self.d6(state, dice))
        success = reach is not None and self.distance_cm <= reach
        yield RecceCommunicated(
            battlegroup=self.battlegroup,
            unit=unit,
            distance_cm=self.distance_cm,
            reach_cm=reach,
            use=self.use,
            success=success,
        )
        if success and self.use == "boost" and not helped.boost:
            yield CommandBoosted(battlegroup=commander, by="recce")

    @classmethod
    def particulars(cls, state: State, group: Battlegroup) -> Iterator[dict[str, object]]:
        return (
            {"distance_cm": 30, "use": use} for use in ("boost", "direct_fire", "direct_strike", "reveal")
        )


class UseEccm(RecceOrder):
    """Try to help the battlegroup's own command units."""

    tag = "use_eccm"
    arms = (Arm.EW,)

    def use_action(self, state: State, group: Battlegroup, unit: str, dice: Dice) -> Events:
        success = self.d6(state, dice) == 6
        yield EwTried(battlegroup=self.battlegroup, unit=unit, mode="eccm", success=success)
        if success and not group.boost:
            yield CommandBoosted(battlegroup=self.battlegroup, by="eccm")


class UseEcm(RecceOrder):
    """Try to jam the enemy's command units within 50 cm."""

    tag = "use_ecm"
    arms = (Arm.EW,)
    editable = ("distances_cm",)
    distances_cm: Annotated[dict[Id, Distance], Field(min_length=1, max_length=50)] = Field(
        description="To the nearest command unit of each enemy battlegroup."
    )

    def use_action(self, state: State, group: Battlegroup, unit: str, dice: Dice) -> Events:
        enemy = state.enemy_of(group.side)
        targets = {key: _on_this_table(state, group, key, enemy, "AS-30") for key in self.distances_cm}
        success = self.d6(state, dice) == 6
        yield EwTried(battlegroup=self.battlegroup, unit=unit, mode="ecm", success=success)
        for key, target in targets.items():
            if success and self.distances_cm[key] <= ECM_RANGE_CM and not target.jamming:
                yield CommandJammed(battlegroup=key)

    @classmethod
    def particulars(cls, state: State, group: Battlegroup) -> Iterator[dict[str, object]]:
        return ({"distances_cm": {key: ECM_RANGE_CM}} for key in state.battlegroups)


def _on_this_table(state: State, group: Battlegroup, key: str, side: str, rule: str) -> Battlegroup:
    other = look_up("battlegroup", key, state.battlegroups)
    if other.side != side or other.table != group.table or other.transit:
        whose = state.sides[side].name
        raise Refused("not_here", rule, f"{other.name} is not a battlegroup of {whose} on this table.")
    return other
