"""What one seat may see, built field by field so that nothing leaks by default."""

from pydantic import Field

from rules.arctic_strike import command
from rules.arctic_strike.air_superiority import has_allocated, models_to_place
from rules.arctic_strike.air_support import may_fly
from rules.arctic_strike.artillery import reach_now, ships_reach
from rules.arctic_strike.morale import rallies_on
from rules.arctic_strike.recovery import recovering
from rules.arctic_strike.scenario import AirRole, Arm
from rules.arctic_strike.settings import HouseRules
from rules.arctic_strike.state import Allocation, Base, Battlegroup, Side, State, Strike, Superiority, Transit
from rules.ruleset import GameView
from rules.seats import Seat, only
from rules.values import Frozen


class SectorView(Frozen):
    name: str
    table: str
    status: Superiority
    holder: str | None
    squadrons: dict[str, int] = Field(description="By side, once revealed.")
    models: dict[str, int] = Field(description="The fighter models to place, by side.")
    may_fly: list[str] = Field(description="The sides that get air support here.")


class AircraftView(Frozen):
    name: str
    role: AirRole
    battlegroup: str | None
    flown: bool


class CardView(Frozen):
    name: str


class SideView(Frozen):
    name: str
    fighter_squadrons: int
    allocated: bool = Field(description="Whether its cards are down for `hour_to_allocate`.")
    allocation: Allocation | None = Field(description="Those cards. Null for the other side.")
    last_allocation: Allocation | None
    aircraft: dict[str, AircraftView] = Field(
        description="Its hand. The other side sees only what has flown."
    )
    aircraft_lost: list[str]
    air_cards: dict[str, CardView] = Field(description="All that it began with, wherever they are now.")
    strikes: dict[str, Strike] = Field(description="The other side sees only those flown.")


class TableView(Frozen):
    name: str
    rear_of: str | None
    adjacent: tuple[str, ...]
    turn: int
    to_play: str
    ships: list[str] = Field(description="The sides that have ships off this table.")
    closed_to_naval_gunfire: bool
    naval_gunfire: list[str] = Field(description="The sides whose ships can fire into it.")


class UnitView(Frozen):
    arm: Arm
    count: int
    lost: int = Field(description="Not counting losses that were reported only as a number.")
    hits: int = Field(description="On a medical unit.")
    available: bool = Field(description="False if the umpire has taken it off fire missions.")
    reaches: list[str] = Field(description="The tables that it can fire into now.")


class Tally(Frozen):
    vehicles: int
    infantry: int


class BattlegroupView(Frozen):
    name: str
    side: str
    kind: str
    table: str | None = Field(description="Null while in transit.")
    transit: Transit | None
    must_deploy: bool
    loris: int = Field(description="With the CO.")
    loris_lost: int
    base: Base
    fought_this_hour: bool
    cv: int = Field(description="As on the roster.")
    command_modifier: int = Field(description="The sum of `modifiers`.")
    command_value: int
    modifiers: list[command.Modifier]
    blunders_from: int = Field(description="The lowest command roll that is a blunder.")
    units: dict[str, UnitView]
    losses: Tally = Field(description="Net of units recovered.")
    recovering: Tally = Field(description="Back at the start of the next day.")
    units_lost: int = Field(description="Of every arm. This is what `breakpoint` is held against.")
    breakpoint: int
    break_test_due: bool
    broken: bool
    rallies_on: int | None = Field(
        description="While broken and with a CO: the highest roll that rallies it."
    )
    rally_tried: bool = Field(description="It has had this turn's try.")
    has_co: bool
    co_replaced: bool


class ArcticView(GameView):
    day: int
    hour_to_allocate: int
    sectors: dict[str, SectorView]
    sides: dict[str, SideView]
    tables: dict[str, TableView]
    battlegroups: dict[str, BattlegroupView]
    settings: HouseRules


def view(state: State, seat: Seat) -> ArcticView:
    return ArcticView(
        day=state.day,
        hour_to_allocate=state.hour_to_allocate,
        sectors={
            key: SectorView(
                name=sky.name,
                table=sky.table,
                status=sky.status,
                holder=sky.holder,
                squadrons={side: sent.get(key, 0) for side, sent in state.revealed.items()},
                models=models_to_place(state, sky),
                may_fly=[side for side in state.sides if may_fly(state, side, sky)],
            )
            for key, sky in state.sectors.items()
        },
        sides={key: _side(state, key, side, seat.sees(only(key))) for key, side in state.sides.items()},
        tables={
            key: TableView(
                name=table.name,
                rear_of=table.rear_of,
                adjacent=table.adjacent,
                turn=table.turn,
                to_play=table.to_play,
                ships=table.naval_gunfire,
                closed_to_naval_gunfire=table.closed_to_naval_gunfire,
                naval_gunfire=[side for side in state.sides if ships_reach(state, side, key)],
            )
            for key, table in state.tables.items()
        },
        battlegroups={key: _battlegroup(state, group) for key, group in state.battlegroups.items()},
        settings=state.settings,
    )


def _side(state: State, key: str, side: Side, ours: bool) -> SideView:
    cards = {name: card for name, card in state.cards.items() if card.side == key}
    allocated = has_allocated(state, side)
    return SideView(
        name=side.name,
        fighter_squadrons=side.squadrons,
        allocated=allocated,
        allocation=side.face_down if ours and allocated else None,
        last_allocation=side.last_allocation,
        aircraft={
            name: AircraftView(name=card.name, role=card.role, battlegroup=card.battlegroup, flown=card.flown)
            for name, card in cards.items()
            if card.flown or (ours and card.place == "hand")
        },
        aircraft_lost=[name for name, card in cards.items() if card.place in ("down", "lost")],
        air_cards={name: CardView(name=card.name) for name, card in cards.items()},
        strikes={name: strike for name, strike in sorted(side.strikes.items()) if ours or strike.flown},
    )


def _battlegroup(state: State, group: Battlegroup) -> BattlegroupView:
    modifiers = list(command.modifiers(group))
    modifier = sum(each.value for each in modifiers)
    return BattlegroupView(
        name=group.name,
        side=group.side,
        kind=group.kind,
        table=None if group.transit else group.table,
        transit=group.transit,
        must_deploy=group.must_deploy,
        loris=group.loris,
        loris_lost=group.loris_lost,
        base=group.base,
        fought_this_hour=state.hour in group.fought,
        cv=group.cv,
        command_modifier=modifier,
        command_value=group.cv + modifier,
        modifiers=modifiers,
        blunders_from=command.blunders_from(group),
        units={
            name: UnitView(
                arm=unit.arm,
                count=unit.count,
                lost=unit.lost,
                hits=unit.hits,
                available=unit.available,
                reaches=reach_now(state, group, unit),
            )
            for name, unit in group.units.items()
        },
        losses=Tally(vehicles=group.lost("vehicles"), infantry=group.lost("infantry")),
        recovering=Tally(vehicles=recovering(group, "vehicles"), infantry=recovering(group, "infantry")),
        units_lost=group.units_lost,
        breakpoint=group.breakpoint,
        break_test_due=group.break_test_due,
        broken=group.broken,
        rallies_on=rallies_on(group) if group.broken and group.has_co else None,
        rally_tried=group.rally_tried,
        has_co=group.has_co,
        co_replaced=group.co_replaced,
    )
