"""What a seat sees: everything but the other side's new cadre ratings."""

from pydantic import ConfigDict, Field

from rules.next_war.scenario import Arm, BaseGame, Flak, HouseRules, Kind, Side
from rules.next_war.state import Phase, State, Unit
from rules.ruleset import GameView
from rules.seats import Seat
from rules.tables import TableInForce
from rules.values import Frozen


class Named(Frozen):
    model_config = ConfigDict(from_attributes=True)
    name: str
    side: Side


class PieceView(Named):
    steps: int
    left: int = Field(description="Steps left. At 0 it is out of play.")


class UnitView(PieceView):
    nation: str
    kind: Kind
    arm: Arm
    size: str
    counter: str
    hex: str
    aboard: str | None
    cadre: int = Field(description="While it is new, the lowest that it can be.")
    cadre_up_to: int | None = Field(description="While it is new.")
    lodged_cadre: int | None = Field(None, description="Shown only to its own side.")
    flak: Flak | None = Field(description="The class that it would fire as now.")
    ammo: int
    full_ammo: int
    flak_ammo: int
    full_flak_ammo: int
    supplied: bool
    fuel_1: bool
    resupplied: bool
    tactical: bool
    fatigue: int
    jammed: bool
    shaken: bool
    suppressed: bool
    attacked: bool
    tried: bool


class SquadronView(PieceView):
    kind: str
    air: int
    ground: int
    naval: int
    airfield: str | None
    damaged: bool
    aborted: bool


class ShipView(PieceView):
    hex: str
    attack: int
    defence: int
    ew: int
    flak: Flak | None
    sweep: int
    mines: int
    transport: bool
    submarine: bool
    submerged: bool
    spotted: bool
    engaged: str | None


class SiteView(Named):
    kind: str
    hex: str
    damaged: bool
    closed: bool = False


class NextWarView(GameView):
    turn: int
    phase: Phase
    units: dict[str, UnitView]
    squadrons: dict[str, SquadronView]
    ships: dict[str, ShipView]
    sites: dict[str, SiteView]
    mines: dict[str, int] = Field(description="The level in each mined hex.")
    no_zoc: list[str]
    contaminated: list[str]
    penalties: dict[Side, dict[str, int]] = Field(
        description="From air attacks: by the side hindered, and hex."
    )
    replacements: dict[str, int]
    tables: dict[str, TableInForce]
    settings: HouseRules
    base_game: BaseGame


def view(state: State, seat: Seat) -> NextWarView:
    return NextWarView(
        turn=state.turn,
        phase=state.phase,
        units={key: _unit(unit, seat) for key, unit in state.units.items() if not unit.reorganised},
        squadrons={key: SquadronView.model_validate(each) for key, each in state.squadrons.items()},
        ships={key: ShipView.model_validate(ship) for key, ship in state.ships.items()},
        sites={
            key: SiteView.model_validate(site).model_copy(update={"closed": state.closed(site)})
            for key, site in state.sites.items()
        },
        mines=dict(sorted(state.mines.items())),
        no_zoc=state.no_zoc,
        contaminated=state.contaminated,
        penalties=state.penalties,
        replacements=state.replacements,
        tables=state.tables_in_force(),
        settings=state.settings,
        base_game=state.base_game,
    )


def _unit(unit: Unit, seat: Seat) -> UnitView:
    public = UnitView.model_validate(unit)
    return public.model_copy(update={"lodged_cadre": unit.lodged}) if seat.speaks_for(unit.side) else public
