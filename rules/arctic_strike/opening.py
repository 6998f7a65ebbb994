"""The position and the seats that a scenario starts with."""

from collections.abc import Iterator

from rules.arctic_strike.map import Table
from rules.arctic_strike.scenario import ArcticScenario, RosterBattlegroup
from rules.arctic_strike.state import Battlegroup, Card, Side, Sky, State, TableState, Unit
from rules.refusals import Pieces
from rules.seats import Role, Seat, head_table


def initial(scenario: ArcticScenario, loris: int = 3, most_squadrons: int = 15) -> State:
    tables = scenario.map.tables
    return State(
        settings=scenario.settings,
        sides={key: Side(side.name, side.fighter_squadrons) for key, side in scenario.sides.items()},
        sectors={sector.id: Sky(sector.name, table.id) for table in tables for sector in table.air_sectors},
        tables={table.id: _lay_out(table, scenario) for table in tables},
        cards={
            card.id: Card(card.name, key, card.role)
            for key, side in scenario.sides.items()
            for card in side.air_cards
        },
        most_squadrons=most_squadrons,
        loris_issued=loris,
        battlegroups=Pieces({group.id: muster(group, loris) for group in scenario.battlegroups}),
    )


def muster(group: RosterBattlegroup, loris: int) -> Battlegroup:
    return Battlegroup(
        name=group.name,
        side=group.side,
        table=group.table,
        kind=group.kind,
        cv=group.cv,
        breakpoint=group.breakpoint,
        units=Pieces({unit.name: Unit(unit.arm, unit.count, unit.calibre_mm) for unit in group.units}),
        loris=loris,
    )


def seats(state: State) -> Iterator[Seat]:
    yield from head_table(state.sides)
    for key, group in state.battlegroups.items():
        yield Seat(name=key, role=Role.COMMANDER, side=group.side)


def _lay_out(table: Table, scenario: ArcticScenario) -> TableState:
    one, other = scenario.sides
    return TableState(
        name=table.name,
        rear_of=table.rear_of,
        adjacent=scenario.map.neighbours(table),
        falls_back_to={
            side: table.falls_back_to.get(side) or scenario.map.rear_tables(side)[0]
            for side in scenario.sides
        },
        players=(other, one) if table.first_player == other else (one, other),
        naval_gunfire=list(table.naval_gunfire),
        closed_to_naval_gunfire=table.closed_to_naval_gunfire,
    )
