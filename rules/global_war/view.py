"""What one seat may see. Only hidden fleets' contents, and what was paid for them, are secret (GW-12)."""

from pydantic import Field

from rules.global_war.awaited import AwaitedChoice, awaited
from rules.global_war.exchanges import naval_turns
from rules.global_war.forces import Force, Points
from rules.global_war.maintenance import upkeep
from rules.global_war.neutrality import counts_for, victory_count
from rules.global_war.orders import season_of
from rules.global_war.production import buildable, production
from rules.global_war.scenario import USA, Footing, Side
from rules.global_war.settings import WarSettings
from rules.global_war.stand_fast import full_turns_of_combat
from rules.global_war.state import LandStep, Phase, Stance, State
from rules.global_war.war_entry import offered
from rules.ruleset import GameView
from rules.seats import Seat
from rules.tables import TableInForce
from rules.values import Frozen


class NationLedger(Frozen):
    name: str
    side: Side
    war: Footing
    at_war_with: list[str] | None = Field(description="Only the US picks its wars.")
    may_enter: dict[str, str] = Field(description="The kinds of war on offer, each with its grounds.")
    production: int = Field(description="What its centres would produce now.")
    unspent: int
    capacity: int = Field(description="For this turn's maintenance.")
    upkeep_in_full: int
    upkeep_paid: int | None = Field(description="Null until it has allocated, or if its fleets are hidden.")
    in_play: Points
    buildable: Points
    annihilated: Points
    lost: int = Field(description="Points lost in combat, in all.")
    land_lost_in_axis_turns: dict[int, int]
    full_turns_of_combat: int


class RegionStanding(Frozen):
    name: str
    nation: str | None
    stance: Stance | None
    violated_by: list[str] = Field(description="The Axis nations that have crossed its border.")


class HexStanding(Frozen):
    name: str
    terrain: str
    nation: str | None = Field(description="Whose territory it is.")
    centre: int | None
    holder: Side | None
    counts_for: Side | None = Field(description="For victory, if it is a centre.")
    cut_off: bool


class HexStack(Frozen):
    name: str
    units: Force
    unmaintained: Force


class FleetMarker(Frozen):
    name: str
    nation: str
    hex: str
    ships: Points | None = Field(description="Null while it is hidden from this seat.")
    unmaintained: Points | None


class LandBattle(Frozen):
    attacker: Side
    stacks: dict[str, Force]
    overrun: bool
    stand_fast: bool
    step: LandStep


class NavalEngagement(Frozen):
    target: str | None
    step: str
    lost: dict[str, int]


class WarView(GameView):
    turn: int
    season: str
    side: Side
    phase: Phase
    awaited: list[AwaitedChoice]
    victory: dict[Side, int] = Field(description="The centres that count for each side.")
    nations: dict[str, NationLedger]
    battles: dict[str, LandBattle]
    engagements: dict[str, NavalEngagement]
    stacks: dict[str, HexStack]
    fleets: dict[str, FleetMarker]
    regions: dict[str, RegionStanding]
    hexes: dict[str, HexStanding]
    build_costs: Points
    tables: dict[str, TableInForce]
    settings: WarSettings


def view(state: State, seat: Seat) -> WarView:
    return WarView(
        turn=state.turn,
        season=season_of(state.turn),
        side=state.side,
        phase=state.phase,
        awaited=awaited(state, seat),
        victory=victory_count(state),
        nations={key: _ledger(state, seat, key) for key in state.nations},
        battles={
            key: LandBattle(
                attacker=each.attacker,
                stacks=each.stacks,
                overrun=each.overrun,
                stand_fast=each.stand_fast,
                step=each.step,
            )
            for key, each in state.battles.items()
        },
        engagements={
            turn.engagement: NavalEngagement(target=each.target or None, step=turn.step, lost=each.lost)
            for turn in naval_turns(state)
            for each in [state.engagements[turn.engagement]]
        },
        stacks={
            key: HexStack(name=state.hex(key).name, units=stack.units, unmaintained=stack.idle)
            for key, stack in state.stacks.items()
        },
        fleets={key: _marker(state, seat, key) for key in state.fleets},
        regions={
            key: RegionStanding(
                name=each.name, nation=each.nation, stance=each.stance, violated_by=sorted(each.violated_by)
            )
            for key, each in state.regions.items()
        },
        hexes={
            key: HexStanding(
                name=place.name,
                terrain=place.terrain,
                nation=state.owner_of(key),
                centre=place.centre,
                holder=place.holder,
                counts_for=None if place.centre is None else counts_for(place),
                cut_off=place.cut_off,
            )
            for key, place in state.hexes.items()
        },
        build_costs=state.build_costs,
        tables=state.tables_in_force(),
        settings=state.settings,
    )


def _sees_fleets(state: State, seat: Seat, side: Side) -> bool:
    return not state.settings.spotting or seat.speaks_for(side)


def _ledger(state: State, seat: Seat, key: str) -> NationLedger:
    nation, in_play = state.nations[key], state.in_play(key)
    return NationLedger(
        name=nation.name,
        side=nation.side,
        war=nation.war,
        at_war_with=sorted(nation.enemies) if key == USA else None,
        may_enter={entry.war: entry.because for entry in offered(state, key)},
        production=production(state, key),
        unspent=nation.unspent,
        capacity=nation.capacity,
        upkeep_in_full=upkeep(in_play),
        upkeep_paid=nation.upkeep_paid if _sees_fleets(state, seat, nation.side) else None,
        in_play=dict(sorted(in_play.items())),  # In the fleets' order, it would hint at what is where.
        buildable=buildable(state, key),
        annihilated=nation.annihilated,
        lost=nation.lost,
        land_lost_in_axis_turns=nation.land_lost_in_axis_turns,
        full_turns_of_combat=full_turns_of_combat(state, nation),
    )


def _marker(state: State, seat: Seat, key: str) -> FleetMarker:
    fleet = state.fleets[key]
    ships, idle = None if fleet.shown is None else fleet.shown.get(fleet.nation, {}), None
    if _sees_fleets(state, seat, state.side_of(key)):
        ships, idle = fleet.ships, fleet.idle.get(fleet.nation, {})
    return FleetMarker(
        name=state.fleet_name(key), nation=fleet.nation, hex=fleet.hex, ships=ships, unmaintained=idle
    )
