"""Moving between tables, and slowing the enemy's moves from the air (AS-12, AS-23, AS-24)."""

from collections.abc import Iterator
from typing import Self

from pydantic import Field

from rules.arctic_strike.air_support import AircraftFlown, CardOrder, may_fly, require_clear_sky
from rules.arctic_strike.orders import BattlegroupEvent, BattlegroupOrder, require_on_table
from rules.arctic_strike.scenario import AirRole
from rules.arctic_strike.state import Battlegroup, Card, State, Transit
from rules.days import require_play
from rules.dice import Dice
from rules.prose import counted
from rules.refusals import Refused, look_up
from rules.ruleset import Events
from rules.seats import Role, Seat
from rules.values import Id


class TransitBegan(BattlegroupEvent):
    tag = "transit_began"
    rules = ("AS-23",)
    to: str
    main: str = Field(description="The table whose turns it counts.")
    rear: str
    turns: int

    def change(self, group: Battlegroup) -> None:
        group.transit = Transit(self.to, self.main, self.rear, self.turns)
        group.leave_table()

    def tell(self, state: State, name: str) -> str:
        return f"{name} sets off for {state.tables[self.to].name}, {counted(self.turns, 'turn')} away."


class TransitAdvanced(BattlegroupEvent):
    tag = "transit_advanced"
    rules = ("AS-23",)

    def change(self, group: Battlegroup) -> None:
        if group.transit:
            group.transit.turns_left -= 1

    def tell(self, state: State, name: str) -> str:
        return f"{name} is one turn nearer."


class TransitDelayed(BattlegroupEvent):
    tag = "transit_delayed"
    rules = ("AS-12", "AS-23")
    turns: int

    def change(self, group: Battlegroup) -> None:
        if group.transit:
            group.transit.turns_left += self.turns

    def tell(self, state: State, name: str) -> str:
        return f"Interdiction delays {name} by {counted(self.turns, 'turn')}."


class BattlegroupArrived(BattlegroupEvent):
    tag = "battlegroup_arrived"
    rules = ("AS-23", "AS-24")
    table: str
    must_deploy: bool

    def change(self, group: Battlegroup) -> None:
        group.table, group.transit, group.must_deploy = self.table, None, self.must_deploy

    def tell(self, state: State, name: str) -> str:
        duty = " and must try to deploy" if self.must_deploy else ""
        return f"{name} arrives at {state.tables[self.table].name}{duty}."


class DeploymentTried(BattlegroupEvent):
    tag = "deployment_tried"
    rules = ("AS-24",)
    deployed: bool

    def change(self, group: Battlegroup) -> None:
        group.must_deploy = not self.deployed

    def tell(self, state: State, name: str) -> str:
        return f"{name} deploys." if self.deployed else f"{name} fails to deploy, and must try again."


class StartTransit(BattlegroupOrder):
    """Set off from a main table to a rear table of the side, or from a rear table to a main one."""

    tag = "start_transit"
    to: Id

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        require_play(state)
        require_on_table(state, group)
        here, there = state.tables[group.table], look_up("table", self.to, state.tables, "AS-1")
        if {here.rear_of, there.rear_of} != {None, group.side}:
            raise Refused(
                "no_road",
                "AS-23",
                f"No road leads from {here.name} to {there.name}: "
                "each leg joins a main table and a rear table of the battlegroup's own side.",
            )
        main, rear = (self.to, group.table) if here.rear_of else (group.table, self.to)
        turns = state.settings.transit_turns
        yield TransitBegan(battlegroup=self.battlegroup, to=self.to, main=main, rear=rear, turns=turns)

    @classmethod
    def options(cls, state: State, key: str, group: Battlegroup) -> Iterator[Self]:
        return (cls(battlegroup=key, to=table) for table in state.tables)


class DeployBattlegroup(BattlegroupOrder):
    """Report how the attempt to deploy went on the table."""

    tag = "deploy_battlegroup"
    deployed: bool = True

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        if not group.must_deploy:
            raise Refused("not_arrived", "AS-24", f"{group.name} is not waiting to deploy.")
        yield DeploymentTried(battlegroup=self.battlegroup, deployed=self.deployed)

    @classmethod
    def options(cls, state: State, key: str, group: Battlegroup) -> Iterator[Self]:
        return (cls(battlegroup=key, deployed=deployed) for deployed in (True, False))


class InterdictTransit(CardOrder):
    """Fly an interdiction card, once, over the rear table that an enemy transit uses."""

    tag = "interdict_transit"
    roles = (Role.STAFF, Role.COMMANDER)
    target: Id

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        card = self.card_in_hand(state, seat, AirRole.INTERDICTION)
        if card.flown:
            raise Refused("already_flown", "AS-12", f"The {card.name} has flown this hour.")
        target = look_up("battlegroup", self.target, state.battlegroups)
        if target.side == card.side or not target.transit:
            raise Refused("no_transit", "AS-12", f"{target.name} is not an enemy in transit.")
        above = [key for key, sky in state.sectors.items() if sky.table == target.transit.rear]
        sector = max(above, key=lambda key: may_fly(state, card.side, state.sectors[key]))
        require_clear_sky(state, card.side, state.sectors[sector])
        yield AircraftFlown(
            side=card.side, hour=self.hour, card=self.card, battlegroup=card.battlegroup, sector=sector
        )
        yield TransitDelayed(battlegroup=self.target, turns=state.settings.interdiction_turns)

    @classmethod
    def options(cls, state: State, key: str, card: Card) -> Iterator[Self]:
        for target, group in state.battlegroups.items():
            if group.transit:
                yield cls(hour=state.hour, card=key, target=target)


def count_down(state: State, table: str) -> Events:
    """A turn has ended on this table."""
    for key, group in state.battlegroups.items():
        if (transit := group.transit) and transit.main == table:
            if transit.turns_left > 1:
                yield TransitAdvanced(battlegroup=key)
            else:
                yield BattlegroupArrived(battlegroup=key, table=transit.to, must_deploy=transit.to == table)
