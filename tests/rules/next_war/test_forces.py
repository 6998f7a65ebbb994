import pytest

from rules.malformed import Malformed
from tests.support.next_war import AMERICANS, GERMANS, GUNS, POLES, RIFLES, TANKS, War


def test_a_supply_path_avoids_contamination_and_air_attacks_lengthen_it():
    """NW-14"""
    war = War(base_game={"supply_range": 3})
    trace = {"unit": GERMANS, "hq": "german-hq"}
    war.order("use_chemicals", hex="C2311", persistent=True)
    assert war.refused("trace_supply", **trace, path=["C2311"]) == ("contaminated", "NW-14")
    assert war.order("trace_supply", **trace, path=["C2312"])[0].data.length == 2
    war.order("strike_ground", 6, 6, squadrons=["su-17"], hex="C2312")
    war.until("nato")
    assert war.refused("trace_supply", **trace, path=["C2312"]) == ("path_too_long", "NW-14")


def test_only_the_pact_traces_through_any_friendly_hq():
    """NW-14"""
    war = War()
    war.order("cut_supply", unit=POLES)
    war.order("trace_supply", unit=POLES, hq="army-hq")
    assert war.piece(POLES)["supplied"]
    assert war.refused("trace_supply", unit=GERMANS, hq="us-hq") == ("wrong_hq", "NW-14")


def test_fuel_1_waits_for_the_start_of_the_units_own_phase():
    """NW-14"""
    war, marked = War(), []
    war.order("cut_supply", unit=RIFLES)
    for phase in ("pact", "nato", "air", "pact"):
        war.until(phase)
        marked.append(war.piece(RIFLES)["fuel_1"])
    assert marked == [False, False, False, True]


def test_artillery_always_spends_ammo_and_a_soviet_division_only_out_of_supply():
    """NW-16"""
    war = War()
    war.order("cut_supply", unit=TANKS)
    war.order("attack", 1, 1, attackers=[RIFLES, TANKS], support=[GUNS], defenders=[AMERICANS])
    assert [war.piece(key)["ammo"] for key in (RIFLES, TANKS, GUNS)] == [3, 2, 2]
    assert war.refused("resupply", unit=TANKS) == ("unsupplied", "NW-16")


@pytest.mark.parametrize(
    ("unit", "interdicted", "ammo"), [(GUNS, False, 3), (RIFLES, False, 1), (RIFLES, True, 0)]
)
def test_supply_refills_all_flak_but_a_soviet_divisions_ammo_by_the_point(unit, interdicted, ammo):
    """NW-16"""
    war = War()
    empty = {"type": "set_ammo", "data": {"unit": unit, "ammo": 0, "flak_ammo": 0}}
    war.act("umpire", "issue_ruling", reason="Empty", adjust=[empty])
    war.order("resupply", unit=unit, interdicted=interdicted)
    assert (war.piece(unit)["ammo"], war.piece(unit)["flak_ammo"]) == (ammo, 2)
    assert war.refused("resupply", unit=unit) == ("already_resupplied", "NW-16")


@pytest.mark.parametrize(
    ("division", "regiment"),
    [
        ("13B15", "3D2"),
        ("11C12", "2D2"),
        ("10B12", "2D2"),
        ("10C12", "2D2"),
        ("9C14", "2D2"),
        ("14B14", "5C2"),
    ],
)
def test_a_division_breaks_into_three_and_mechanized_regiments_defend_at_two(division, regiment):
    """NW-17"""
    war = War(pieces={RIFLES: {"counter": division, "mechanized_regiment": "5C4", "tank_regiment": "4D3"}})
    war.order("break_down", unit=RIFLES)
    assert [unit["counter"] for key, unit in war.view()["units"].items() if key.startswith(RIFLES)] == [
        regiment,
        regiment,
        "4D3",
    ]
    assert war.refused("break_down", unit=GERMANS) == ("wrong_kind", "NW-17")


def test_any_two_french_brigades_and_the_base_form_the_9c9():
    """NW-17"""
    war = War()
    war.order("form_division", base="french-base", brigades=["french-1", "french-3"])
    french = {key: unit["counter"] for key, unit in war.view()["units"].items() if unit["nation"] == "french"}
    assert french == {"french-base": "9C9", "french-2": "4D4"}


def test_support_has_cadre_5_and_soviet_engineers_are_brigade_size():
    """NW-17"""
    war = War()
    assert ([war.piece(key)["cadre"] for key in (GUNS, "army-hq")], war.piece("engineers")["size"]) == (
        [5, 4],
        "brigade",
    )


def test_a_scenario_reports_all_its_faults():
    with pytest.raises(Malformed) as caught:
        War(pieces={GUNS: {"cadre": 7}, TANKS: {"id": RIFLES}, "f-4": {"airfield": "east-field"}})
    assert [fault.field.rpartition(".")[2] for fault in caught.value.faults] == ["id", "cadre", "airfield"]


def test_a_reinforcement_joins_its_own_side_and_fights():
    war = War()
    unit = {"id": "hungarians", "name": "Hungarians", "side": "pact", "nation": "hungarian"}
    unit |= {"kind": "division", "counter": "10C12", "hex": "C2600"}
    assert war.refused("reinforce", by="nato-staff", unit=unit)[0] == "forbidden"
    assert war.refused("reinforce", unit=unit | {"id": RIFLES})[0] == "name_taken"
    war.order("reinforce", by="pact-staff", unit=unit)
    assert war.odds("attack", attackers=["hungarians"], defenders=[GERMANS])["column"] == "1.25:1"
    war.order("reinforce", squadron={"id": "harriers", "name": "Harriers", "side": "nato", "air": 2})
    assert war.left("harriers") == [2]


def test_a_site_is_captured_only_by_a_unit_in_its_hex_and_with_no_defender():
    """NW-19"""
    war = War()
    assert war.refused("capture_site", site="west-port", unit=TANKS) == ("not_stacked", "NW-19")
    war.order("report_unit", unit=TANKS, hex="C2204")
    assert war.refused("capture_site", site="coast-field", unit=TANKS) == ("enemy_held", "NW-12")
    war.order("report_unit", unit=TANKS, hex="N3020")
    war.order("capture_site", site="west-port", unit=TANKS)
    assert [war.piece("west-port")[each] for each in ("side", "damaged")] == ["pact", True]
