"""The position that a scenario starts with."""

from rules.global_war.forces import plus, tidy
from rules.global_war.scenario import USA, WarScenario
from rules.global_war.state import Fleet, Hex, Nation, Region, Stack, State
from rules.refusals import Pieces


def initial(scenario: WarScenario, island_forts: int = 6) -> State:
    state = State(
        settings=scenario.settings,
        island_forts=island_forts,
        last_turn=scenario.turns,
        open_map=scenario.open_map,
        build_costs=dict(scenario.build_costs),
        nations={},
        regions={
            key: Region(region.name, region.nation, None if region.nation else "neutral")
            for key, region in scenario.regions.items()
        },
        hexes=_chart(scenario),
        stacks={},
        fleet_names={key: fleet.name for key, fleet in scenario.fleets.items() if fleet.name},
        fleets=Pieces(
            {
                key: Fleet(nation=fleet.nation, hex=fleet.hex, units=tidy({fleet.nation: fleet.ships}))
                for key, fleet in scenario.fleets.items()
            }
        ),
    )
    for key, setup in scenario.nations.items():
        home = [place for at, place in state.hexes.items() if state.owner_of(at) == key]
        for place in home:
            place.holder = setup.side
        whole_capacity = sum(place.centre or 0 for place in home)  # GW-1
        state.nations[key] = Nation(
            name=setup.name,
            side=setup.side,
            war=setup.war,
            peacetime_percent=setup.peacetime_percent,
            counters={},
            capacity=whole_capacity,
            produced=0,
            earlier_combat=setup.turns_of_combat,
        )
    for key, force in scenario.stacks.items():
        state.put(key, Stack(units=tidy(force)))
    for key, nation in state.nations.items():
        nation.counters = plus({key: state.in_play(key)}, {key: scenario.nations[key].unbuilt}).get(key, {})
    if USA in state.nations and state.nations[USA].war != "peace":
        state.nations[USA].enemies = set(state.nations_of("axis"))
    return state


def _chart(scenario: WarScenario) -> dict[str, Hex]:
    hexes = {
        key: Hex(place.name or key, place.terrain, place.region, place.centre, place.pacific)
        for key, place in scenario.hexes.items()
    }
    for key, place in scenario.hexes.items():
        for other in place.adjacent:
            if other not in hexes[key].adjacent:
                hexes[key].adjacent.append(other)
                hexes[other].adjacent.append(key)
    return hexes
