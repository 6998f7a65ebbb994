import pytest

from rules.malformed import Malformed
from tests.support.global_war import ALLIES, AXIS, War, fleet, french, german, soviet


def test_the_mover_removes_the_excess_of_his_choice_forts_included():
    """GW-4"""
    war = War(stacks={"moscow": soviet(infantry=8), "minsk": soviet(fort=5)}).until("allies", "land")
    war.move("moscow", "minsk")
    assert war.awaited() == ("allies", "overstack")
    assert war.refused(ALLIES, "end_phase", side="allies", phase="land") == ("overstacked", "GW-4")
    assert war.refused(ALLIES, "remove_overstack", hex="minsk", units=soviet(fort=4)) == (
        "wrong_total",
        "GW-4",
    )
    war.order(ALLIES, "remove_overstack", hex="minsk", units=soviet(fort=3))
    assert (war.units("minsk"), war.nation("ussr")["lost"]) == (soviet(infantry=8, fort=2), 0)
    war.act("umpire", "change_settings", settings={"stacking_limit": 9})
    assert war.awaited() == ("allies", "overstack")


def test_moves_that_are_refused():
    war = War(stacks={"ruhr": german(infantry=2, fort=1, air=1), "metz": french(infantry=1)}).until(
        "axis", "land"
    )

    def code(to, units, **more):
        return war.refused(AXIS, "move_units", origin="ruhr", to=to, units=units, **more)[0]

    one = german(infantry=1)
    assert code("kiel", german(fort=1)) == code("kiel", german(air=1)) == "wrong_kind"
    assert code("metz", one) == code("paris", one, through=["metz"]) == "enemy_held"
    assert code("kiel", german(infantry=3)) == code("kiel", french(infantry=1)) == "no_such_units"
    assert [code("atlantic", one), code("atlantis", one), code("kiel", {})] == [
        "wrong_terrain",
        "unknown_hex",
        "no_units",
    ]


def test_an_open_map_takes_the_players_word_for_any_hex():
    war = War(open_map=True, stacks={"1204": german(infantry=9), "1306": french(infantry=5)})
    war.until("axis", "land").move("1204", "1305")
    war.until("axis", "combat").attack("1306", "1305", die=4)
    war.order(ALLIES, "counterattack", [1], hex="1306", stack="1305")
    war.order(ALLIES, "retreat", hex="1306", to="1407")
    assert list(war.view()["stacks"]) == ["1305", "1407"]


def test_the_axis_violates_a_neutral_for_nothing():
    """GW-8"""
    war = War(stacks={"ruhr": german(infantry=1), "paris": french(infantry=1)}).until("axis", "land")
    before = war.view()["victory"]
    war.move("ruhr", "kiel", through=["brussels"])
    war.until("allies", "land").move("paris", "brussels")
    assert (war.view()["regions"]["belgium"]["stance"], war.view()["victory"]) == ("invaded", before)


def test_an_allied_violation_costs_a_centre_and_again_after_the_garrison_leaves():
    """GW-8"""
    war = War(stacks={"london": {"commonwealth": {"infantry": 2}}}).until("allies", "land")
    axis, allies = war.view()["victory"].values()
    one = {"commonwealth": {"infantry": 1}}
    assert war.refused(ALLIES, "move_units", origin="london", to="oslo", units=one, forfeit="paris") == (
        "no_centre",
        "GW-8",
    )
    war.move("london", "oslo", one, forfeit="london")
    war.move("london", "oslo")
    assert war.view()["victory"] == {"axis": axis + 1, "allies": allies - 1}
    assert war.nation("commonwealth")["production"] == 12
    war.move("oslo", "london", one)
    assert war.view()["regions"]["norway"]["stance"] == "occupied"
    war.move("oslo", "london")
    assert war.view()["regions"]["norway"]["stance"] == "pro_axis"
    war.move("london", "oslo")
    assert war.view()["victory"] == {"axis": axis + 2, "allies": allies - 2}


def test_a_small_island_holds_six_forts():
    """GW-13"""
    war = War(stacks={"truk": {"japan": {"fort": 4}}}).until("axis", "production")
    forts = {"nation": "japan", "kind": "fort", "hex": "truk"}
    assert war.refused(AXIS, "build", **forts, points=3) == ("too_many_forts", "GW-13")
    war.order(AXIS, "build", **forts, points=2)


def test_on_an_island_that_is_cut_off_only_the_forts_are_unaffected():
    """GW-13"""
    stacks = {"wake": {"japan": {"fort": 6, "infantry": 3}}, "beach": {"commonwealth": {"infantry": 2}}}
    war = War(stacks=stacks, hexes={"wake": {"terrain": "small_island"}, "beach": {}, "tokyo": {}})
    war.order(AXIS, "report_sea_supply", hex="wake", supplied=False)
    war.until("axis", "land")
    leaving = {"origin": "wake", "to": "tokyo", "units": {"japan": {"infantry": 1}}}
    assert war.refused(AXIS, "move_units", **leaving) == ("unsupplied", "GW-13")
    war.until("allies", "combat").attack("wake", "beach", die=1)
    assert war.labels() == ["Counterattack beach at +4"]
    war.order(AXIS, "report_sea_supply", hex="wake", supplied=True)
    assert war.labels() == ["Counterattack beach at +7"]


def test_a_faulty_scenario_tells_all_its_faults():
    with pytest.raises(Malformed) as caught:
        War(
            stacks={"truk": {"japan": {"fort": 7}}, "atlantic": {"prussia": {"asw": 1}}},
            fleets={"river": fleet("germany", "berlin", infantry=1)},
        )
    assert [fault.field.removeprefix("scenario.") for fault in caught.value.faults] == [
        "stacks.truk",
        *["stacks.atlantic"] * 3,
        "fleets.river.hex",
        "fleets.river.ships",
    ]
