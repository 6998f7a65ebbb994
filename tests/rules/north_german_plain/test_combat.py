from fractions import Fraction

import pytest

from rules.north_german_plain.table import COMBAT
from rules.tables import audit
from rules.tables.importing import read_table
from tests.support.plain import NATO, PACT, Battle, fixed_table, nato, pact, told

GUARD = nato("guard", "0505", "e")
TANKS = pact("tanks", "0604", "w", "regiment", strengths=(19, 6))


def guns(side, key, hex, range=3):
    return side(key, hex, "ne", kind="field_artillery", strengths=(5, 3), range=range)


def shifts(answer):
    return {shift["reason"]: shift["by"] for shift in answer["odds"]["shifts"]}


def test_the_stand_in_is_labelled_sound_and_runs_from_one_to_four_up_to_nine_to_one():
    """NGP-8"""
    table = COMBAT.stand_in
    assert (table.stand_in, table.dice, table.columns[0], table.columns[-1]) == (True, "2d6", "1:4", "9:1")
    assert (audit(table).sound, audit(table).warnings) == (True, ())


@pytest.mark.parametrize(
    ("attack", "defence", "column"),
    [
        (5, 2, "3:1"),
        (12, 5, "2:1"),
        (3, 2, "2:1"),
        (7, 5, "1:1"),
        (5, 7, "1:1"),
        (2, 3, "1:2"),
        (2, 5, "1:3"),
        (99, 1, "9:1"),
        (1, 99, "1:4"),
        (1, 0, "9:1"),
        (0, 1, "1:4"),
    ],
)
def test_odds_round_to_the_nearest_with_halves_up(attack, defence, column):
    """NGP-8"""
    game = Battle(nato("d", "0505", strengths=(defence, 1)), pact("a", "0604", strengths=(attack, 1)))
    assert game.odds("0505")["odds"]["column"] == column


def test_the_defenders_terrain_picks_the_strength_and_shifts_the_column():
    """NGP-8"""
    open_ground = Battle(GUARD, TANKS, terrain={"0604": "w"}).odds("0505")
    woods = Battle(GUARD, TANKS, terrain={"0505": "w"}).odds("0505")
    assert (open_ground["attack"], open_ground["defence"], shifts(open_ground)) == (19, 6, {})
    assert (woods["attack"], woods["defence"], shifts(woods), woods["odds"]["column"]) == (
        6,
        4,
        {"woods": -1},
        "1:1",
    )


def test_a_river_counts_only_if_every_attacker_is_across_it():
    """NGP-8"""
    river = {"name": "Elbe", "cost": 4, "shift": 2, "hexsides": [["0505", "0604"]]}
    game = Battle(GUARD, TANKS, pact("b", "0605"), map={"rivers": {"elbe": river}})
    assert (shifts(game.odds("0505", units=["tanks"])), shifts(game.odds("0505"))) == ({"river": -2}, {})


@pytest.mark.parametrize(
    ("hex", "facing", "expected"),
    [
        ("0604", "w", {}),
        ("0605", "w", {}),
        ("0504", "se", {"flank": 1}),
        ("0506", "ne", {"flank": 1}),
        ("0404", "e", {"rear": 2}),
        ("0405", "e", {"rear": 2}),
    ],
)
def test_flank_and_rear_attacks_shift_the_column_except_against_an_airmobile_pair(hex, facing, expected):
    """NGP-3, NGP-6"""
    attacker, troops = pact("a", hex, facing), nato("troops", "0505", kind="airmobile")
    assert shifts(Battle(attacker, troops).odds("0505")) == expected
    assert shifts(Battle(attacker, troops, nato("lift", "0505", kind="helicopter")).odds("0505")) == {}


def test_a_stack_meets_each_attacker_with_its_best_placed_unit():
    """NGP-8"""
    game = Battle(GUARD, nato("back", "0505", "w"), pact("west", "0404", "e"), pact("north", "0504", "se"))
    assert (game.odds("0505", units=["west"])["aspect"], game.odds("0505")["aspect"]) == ("front", "flank")


def test_both_sides_add_artillery_and_points_and_the_roll_is_on_the_column_shown():
    """NGP-7, NGP-8"""
    game = Battle(
        *(GUARD, TANKS, guns(pact, "red", "0805"), guns(nato, "blue", "0205")),
        pact_pools={"air": 3, "chemical": 1, "ew": 1},
        nato_pools={"air": 2, "ew": 2},
    ).end_phase()
    support = {"artillery": ["red"], "air": 2, "chemical": 1, "ew": 1}
    assert game.odds("0505", support=support)["odds"]["column"] == "9:1"  # 24 to 6 is 4:1, then 2 + 2 + 1.
    game.order(PACT, "attack_hex", hex="0505", units=["tanks"], support=support)
    assert game.stage() == ("defence", "nato")
    assert game.refused(PACT, "defend_hex", hex="0505").code == "forbidden"
    defence = {"artillery": ["blue"], "air": 1, "ew": 2}
    shown = game.odds("0505", support=defence)["odds"]
    rolled = game.order(NATO, "defend_hex", hex="0505", support=defence, dice=[1, 1])[1].data
    assert (rolled.attack, rolled.defence, rolled.working.column, shown["column"]) == (24, 11, "4:1", "4:1")
    assert sum(Fraction(each["chance"]) for each in shown["chances"]) == 1
    assert [side["pools"] for side in game.view()["sides"].values()] == [
        {"air": 1, "chemical": 0, "ew": 0},
        {"air": 1, "chemical": 0, "ew": 0},
    ]


def test_artillery_fires_once_and_takes_losses_only_in_the_attacked_hex():
    """NGP-7"""
    game = Battle(GUARD, TANKS, guns(pact, "red", "0605"), guns(nato, "blue", "0504")).end_phase()
    game.attack("0505", "A3", support={"artillery": ["red"]}).order(NATO, "defend_hex", hex="0505")
    assert [game.unit(key)["steps"] for key in ("tanks", "red")] == [0, 2]

    game = Battle(
        GUARD, TANKS, guns(pact, "red", "0605"), guns(nato, "blue", "0504"), pact("b", "0603")
    ).end_phase()
    game.attack("0504", "D1", support={"artillery": ["red"]})
    assert game.unit("blue")["steps"] == 1


@pytest.mark.parametrize(
    ("order", "code", "rule"),
    [
        ({"units": []}, "no_attackers", "NGP-11"),
        ({"units": ["away"]}, "cannot_attack", "NGP-3"),
        ({"units": ["red"]}, "cannot_attack", "NGP-7"),
        ({"units": ["guard"]}, "wrong_side", "NGP-11"),
        ({"units": ["tanks", "tanks"]}, "named_twice", "NGP-11"),
        ({"hex": "0504"}, "no_enemy", "NGP-11"),
        ({"hex": "5050"}, "off_map", "NGP-11"),
        ({"support": {"artillery": ["red"]}}, "cannot_fire", "NGP-7"),
        ({"support": {"artillery": ["away"]}}, "cannot_fire", "NGP-7"),
        ({"support": {"air": 3}}, "too_many_points", "NGP-8"),
        ({"support": {"ew": 1}}, "too_many_points", "NGP-8"),
    ],
)
def test_an_illegal_attack_is_refused(order, code, rule):
    game = Battle(GUARD, TANKS, pact("away", "0605", "e"), guns(pact, "red", "0905"), pact_pools={"air": 9})
    refusal = game.end_phase().refused(PACT, "attack_hex", **{"hex": "0505", "units": ["tanks"], **order})
    assert told(refusal) == (code, rule)


def test_a_unit_attacks_or_fires_once_in_a_phase_and_a_hex_is_attacked_once():
    """NGP-7, NGP-11"""
    others = (nato("other", "0504"), pact("b", "0605"), pact("c", "0603"), guns(pact, "red", "0705"))
    game, fire = Battle(GUARD, TANKS, *others).end_phase(), {"artillery": ["red"]}
    game.act("umpire", "load_table", name="combat", table=fixed_table("-"))
    game.order(PACT, "attack_hex", hex="0505", units=["tanks"], support=fire)
    assert game.refused(PACT, "attack_hex", hex="0505", units=["b"]).code == "already_attacked"
    assert game.refused(PACT, "attack_hex", hex="0504", units=["tanks"]).code == "cannot_attack"
    assert game.refused(PACT, "attack_hex", hex="0504", units=["c"], support=fire).code == "cannot_fire"


def test_an_owners_table_may_say_what_its_own_codes_do():
    game = Battle(GUARD, TANKS).end_phase()
    assert (
        game.refusal("umpire", "load_table", name="combat", table=fixed_table("EX")).code
        == "table_does_not_fit"
    )
    table = fixed_table("EX", effects={"EX": {"attacker_steps": 1, "defender_steps": 1}})
    game.act("umpire", "load_table", name="combat", table=table)
    game.order(PACT, "attack_hex", hex="0505", units=["tanks"])
    assert [game.unit(key)["steps"] for key in ("tanks", "guard")] == [2, 1]


def test_an_owners_spreadsheet_is_ranked_and_applied_by_its_codes():
    rows = ("A2,A1r1", "A1r1,A1", "A1,-", "-,A1D1", "A1D1,D1", "D1,D2")
    sheet = "\n".join(["Roll,1:1,3:1", *(f"{roll},{row}" for roll, row in enumerate(rows, 1))])
    table = read_table(sheet.encode(), slot=COMBAT, name="Ours")
    game = Battle(GUARD, TANKS).end_phase()
    game.act("umpire", "load_table", name="combat", table=table.model_dump(mode="json"))
    game.order(PACT, "attack_hex", hex="0505", units=["tanks"], dice=[6])
    assert (table.results[0], table.results[-1], game.unit("guard")["steps"]) == ("A2", "D2", 0)


def test_a_continuous_table_is_read_at_the_exact_odds():
    """NGP-8"""
    table = fixed_table("-") | {
        "dice": "d66",
        "first_roll": 11,
        "columns": ["1:1", "9:1"],
        "rows": [["-", "-"]] * 36,
    }
    game = Battle(nato("d", "0505", strengths=(2, 1)), pact("a", "0604", strengths=(5, 1)))
    game.act("umpire", "load_table", name="combat", table=table)
    assert game.odds("0505")["odds"]["column"] == "2.5:1"
