import pytest

from rules.global_war.maintenance import upkeep
from rules.global_war.orders import season_of
from tests.support.global_war import ALLIES, AXIS, SAMPLE, War, fleet, french, german

ARMY = {"berlin": {"mechanized": 4, "bomber": 1}, "ruhr": {"mechanized": 6}, "prussia": {"mechanized": 2}}
U_BOATS = {"high-seas": {"submarine": 1}, "u-boats": {"submarine": 2}}


@pytest.fixture
def war():
    return War(stacks=SAMPLE["stacks"], fleets=SAMPLE["fleets"])


@pytest.mark.parametrize(
    ("points", "cost"),
    [
        ({"infantry": 9, "fort": 3, "air": 2}, 0),
        ({"mechanized": 1}, 1),
        ({"bomber": 1}, 1),
        ({"submarine": 2}, 1),
        ({"asw": 2}, 1),
        ({"submarine": 1, "asw": 1}, 2),
        ({"surface_a": 1}, 3),
        ({"surface_b": 1}, 2),
    ],
)
def test_upkeep_by_kind(points, cost):
    """GW-2"""
    assert upkeep(points) == cost


def test_fifteen_points_keep_the_panzers_bombers_and_submarines_but_not_the_surface_fleet(war):
    """GW-2, GW-3"""
    everything = U_BOATS | {"high-seas": {"submarine": 1, "surface_b": 1}}
    too_much = war.refused(AXIS, "allocate_maintenance", nation="germany", stacks=ARMY, fleets=everything)
    assert too_much == ("over_capacity", "GW-2")
    war.order(AXIS, "allocate_maintenance", nation="germany", stacks=ARMY, fleets=U_BOATS)
    assert (war.nation("germany")["capacity"], war.nation("germany")["upkeep_paid"]) == (15, 15)
    war.until("axis", "naval")
    assert war.refused(AXIS, "move_fleet", fleet="high-seas", to="north-sea") == ("unmaintained", "GW-3")
    war.order(AXIS, "split_fleet", fleet="high-seas", to="wolfpack", ships={"submarine": 1})
    war.order(AXIS, "move_fleet", fleet="wolfpack", to="north-sea")


def test_an_allocation_is_the_nations_own_made_once_and_of_points_that_exist(war):
    assert war.refused(ALLIES, "allocate_maintenance", nation="germany")[0] == "forbidden"
    phantom = {"kiel": {"mechanized": 1}}
    assert war.refused(AXIS, "allocate_maintenance", nation="germany", stacks=phantom)[0] == "no_such_units"
    war.order(AXIS, "allocate_maintenance", nation="germany")
    assert war.refused(AXIS, "allocate_maintenance", nation="germany") == ("already_allocated", "GW-1")


def test_capacity_is_whole_on_the_first_turn_and_then_last_turns_production():
    """GW-1: the USSR's centres give 14, and half of that in peacetime."""
    war = War()
    assert war.nation("ussr")["capacity"] == 14
    assert war.until("axis", "naval", turn=2).nation("ussr")["capacity"] == 7


def test_the_sequence_of_play_runs_axis_first_to_the_last_turn():
    """GW-1"""
    war = War(turns=1)
    assert war.refused(ALLIES, "end_phase", side="allies", phase="naval") == ("wrong_phase", "GW-1")
    assert war.refused(ALLIES, "end_phase", side="axis", phase="naval") == ("forbidden", "GW-1")
    assert war.refused(AXIS, "end_phase", turn=2, side="axis", phase="naval") == ("wrong_turn", "GW-1")
    war.until("allies", "over")
    phases = ["naval", "air", "land", "combat", "production"]
    played = [(event.data.side, event.data.phase) for event in war.events("phase_began")]
    assert played[:-1] == [(side, phase) for side in ("axis", "allies") for phase in phases]
    assert war.view()["awaited"] == []
    assert [season_of(turn) for turn in (1, 2, 23)] == ["autumn 1939", "winter 1940", "spring 1945"]


def test_unmaintained_units_neither_move_nor_attack_until_the_next_turn():
    """GW-3"""
    stacks = {
        "ruhr": german(mechanized=8, infantry=1),
        "berlin": german(mechanized=8),
        "metz": french(fort=1),
    }
    war = War(stacks=stacks)
    war.order(AXIS, "allocate_maintenance", nation="germany", stacks={"ruhr": {"mechanized": 2}})
    war.until("axis", "land")
    three = german(mechanized=3)
    assert war.refused(AXIS, "move_units", origin="ruhr", to="kiel", units=three) == ("unmaintained", "GW-3")
    war.move("ruhr", "kiel", german(mechanized=2, infantry=1))
    war.until("axis", "combat")
    assert war.refused(AXIS, "declare_attack", hex="metz", stacks={"ruhr": three}) == ("unmaintained", "GW-3")
    assert war.until("axis", "maintenance", turn=2).view()["stacks"]["ruhr"]["unmaintained"] == {}


def test_unmaintained_units_defend_but_counterattack_at_nothing():
    """GW-3"""
    war = War(stacks={"ruhr": german(infantry=2), "metz": french(mechanized=9)})
    war.order(ALLIES, "allocate_maintenance", nation="france")
    war.until("axis", "combat").attack("metz", "ruhr", die=1)
    assert war.events("attack_rolled")[0].data.working.value == "-7"
    assert war.labels() == ["Counterattack Ruhr at +0"]


def test_building_spends_production_at_the_nations_own_sites():
    war = War(fleets={"u-boats": fleet("germany", "kiel", submarine=1)}).until("axis", "production")

    def refusal(kind, points, hex):
        return war.refused(AXIS, "build", nation="germany", kind=kind, points=points, hex=hex)[0]

    assert refusal("mechanized", 6, "ruhr") == "over_production"
    assert refusal("infantry", 1, "paris") == refusal("submarine", 1, "berlin") == "wrong_site"
    assert refusal("surface_a", 1, "kiel") == "no_counters"
    war.order(AXIS, "build", nation="germany", kind="mechanized", points=3, hex="ruhr")
    war.order(AXIS, "build", nation="germany", kind="submarine", points=2, hex="kiel")
    assert (war.units("ruhr"), war.ships("u-boats")) == (german(mechanized=3), {"submarine": 3})
    assert war.nation("germany")["unspent"] == 15 - 9 - 4
