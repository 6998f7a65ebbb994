"""The position that a scenario starts with, and what must stay true of it."""

from collections.abc import Iterator

from rules.next_war.scenario import ListedShip, ListedSquadron, ListedUnit, NextWarScenario
from rules.next_war.state import Ship, Site, Squadron, State, Unit, nation_name
from rules.refusals import Pieces


def initial(scenario: NextWarScenario, highest_mine_level: int = 6) -> State:
    return State(
        settings=scenario.settings,
        base_game=scenario.base_game,
        units=Pieces({unit.id: muster(unit) for unit in scenario.units}),
        squadrons=Pieces({each.id: scramble(each) for each in scenario.squadrons}),
        ships=Pieces({ship.id: launch(ship) for ship in scenario.ships}),
        sites={site.id: Site(**site.model_dump(exclude={"id"})) for site in scenario.sites},
        mines=dict(scenario.mines),
        highest_mine_level=highest_mine_level,
        replacements={unit.nation: 0 for unit in scenario.units},
    )


def check(state: State) -> Iterator[str]:
    for piece in (*state.units.values(), *state.squadrons.values(), *state.ships.values()):
        if piece.lost < 0:
            yield f"{piece.name} would have more than its {piece.steps} steps."
    for unit in state.units.values():
        if not (0 <= unit.ammo <= unit.full_ammo and 0 <= unit.flak_ammo <= unit.full_flak_ammo):
            yield f"{unit.name} carries 0 to {unit.full_ammo} ammo, and 0 to {unit.full_flak_ammo} flak ammo."
        if unit.left and unit.aboard and not state.ships[unit.aboard].left:
            yield f"{unit.name} would be aboard a sunken ship."
    for nation, points in state.replacements.items():
        if points < 0:
            yield f"The {nation_name(nation)} pool would have spent replacements that it never had."


def muster(unit: ListedUnit) -> Unit:
    return Unit(**unit.model_dump(exclude={"id"}), full_ammo=unit.ammo, full_flak_ammo=unit.flak_ammo)


def scramble(squadron: ListedSquadron) -> Squadron:
    return Squadron(**squadron.model_dump(exclude={"id"}))


def launch(ship: ListedShip) -> Ship:
    return Ship(
        **ship.model_dump(exclude={"id", "defence", "ew"}),
        printed_defence=ship.defence,
        printed_ew=ship.ew,
        full_mines=ship.mines,
        submerged=ship.submarine,
    )
