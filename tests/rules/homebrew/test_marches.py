"""Orders, and how the bell carries them out."""

from random import Random

import pytest

from tests.support.desk import rule
from tests.support.homebrew import (
    BUTTONS,
    RULES,
    VALUES,
    faults,
    order,
    places,
    playing,
    press,
    rows,
    scenario,
    told,
    values,
)

AREAS = "Name,Owner\nKeep,North\nFord\nMoor\nPort,South\nIsle"
LINKS = "From,To,Cost,One way\nKeep,Ford,1\nFord,Moor,3\nMoor,Port,1\nKeep,Port,9"
FORCES = "Name,Side,Area,Speed,Strength\n"


def marching(*forces, **sheets):
    return playing(**{"areas": AREAS, "links": LINKS, "forces": rows(FORCES, *forces), **sheets}).start()


def report(game, force):
    return [(line["text"], line["rule"]) for line in game.view(force)["report"]["changes"]]


def test_an_order_stands_takes_the_cheapest_route_and_carries_progress_over():
    game = marching("Guards|North|Keep|2")
    (ordered,) = order(game, "guards", "port")
    assert ordered.text == "Guards is ordered to Port by way of Ford and Moor, which takes 3 bells."
    seen = []
    for _ in range(3):
        game.bell()
        seen.append((places(game)["guards"], game.view()["forces"]["guards"].get("order")))
    assert seen == [
        ("ford", {"route": ["moor", "port"], "progress": 1, "bells": 2}),
        ("moor", {"route": ["port"], "progress": 0, "bells": 1}),
        ("port", None),
    ]


@pytest.mark.parametrize(("to", "progress"), [("port", 1), ("keep", 0)])
def test_a_changed_order_keeps_its_progress_only_on_the_same_link(to, progress):
    game = marching("Guards|North|Ford")
    order(game, "guards", "moor")
    game.bell()
    order(game, "guards", to)
    assert game.view()["forces"]["guards"]["order"]["progress"] == progress


def test_an_order_can_go_by_way_of_areas_or_be_to_stay():
    game = marching("Guards|North|Keep|10")
    assert order(game, "guards", "moor", "port")[0].data.route == ("keep", "port", "moor")
    order(game, "guards", "keep")
    game.bell()
    assert places(game) == {"guards": "keep"}


def test_a_link_that_is_one_way_or_closed_is_no_way():
    game = marching(
        "Guards|North|Keep",
        "Raiders|South|Ford",
        links="From,To,One way\nKeep,Ford,yes\nFord,Moor\nKeep,Port",
        buttons=rows(BUTTONS, "Blow|link|staff"),
        rules=rows(RULES, "B-1|Blow|link||set closed to yes"),
    )
    assert game.refusal("raiders", "order_move", force="raiders", to="keep", hour=1).code == "no_route"
    order(game, "raiders", "moor")
    press(game, "north-staff", "blow", "ford-to-moor")
    game.bell()
    assert places(game)["raiders"] == "ford"
    assert report(game, "raiders") == [("Raiders waits, as the way to Moor is closed.", None)]


def test_a_cost_can_be_a_formula_which_closes_the_link_to_supply_too():
    game = marching(
        "Guards|North|Keep",
        links=rows("From,To,Cost\n", "Keep|Ford|if(period = 1, closed, period / 2)"),
        values=rows(VALUES, 'Near|force|||||distance(areas where name = "Ford") = 1'),
    )
    assert (game.view()["links"]["keep-to-ford"]["closed"], values(game, "guards")["near"]) == (True, False)
    assert game.refusal("guards", "order_move", force="guards", to="ford", hour=1).code == "no_route"
    game.bell()
    order(game, "guards", "ford")
    assert (game.view()["links"]["keep-to-ford"]["cost"], values(game, "guards")["near"]) == (1, True)
    game.bell()
    assert places(game) == {"guards": "ford"}


@pytest.mark.parametrize(
    ("cost", "fault"),
    [
        ("cost + 1", "cannot depend on a cost or a distance"),
        ("from.far", "cannot depend on a cost or a distance"),
        ("mud", "would give away Mud"),
        ("two", "there is no value “two”"),
    ],
)
def test_a_cost_that_needs_itself_or_a_secret_is_a_fault(cost, fault):
    (found,) = faults(
        links=f"From,To,Cost\nKeep,Ford,{cost}",
        values=rows(VALUES, "Far|area|||||distance(areas where worth > 3)", "Mud|campaign|2|||umpires"),
    )
    assert found.startswith("sheet Links, row 2, column C (Cost)")
    assert fault in found


def test_a_force_stops_on_entering_an_enemys_area_but_passes_an_ally():
    game = marching("Raiders|South|Port|9", "Pikes|East|Moor", "Guards|North|Ford")
    order(game, "raiders", "keep")
    game.bell()
    assert places(game)["raiders"] == "ford"
    assert [battle["forces"] for battle in game.view()["battles"]] == [["guards", "raiders"]]


@pytest.mark.parametrize(
    ("speeds", "meeting"), [((3, 3), "moor"), ((4, 3), "moor"), ((3, 4), "ford"), ((1, 3), "ford")]
)
def test_enemies_on_one_link_meet_where_the_first_arrives_or_else_at_its_far_end(speeds, meeting):
    game = marching(f"Guards|North|Ford|{speeds[0]}", f"Raiders|South|Moor|{speeds[1]}")
    order(game, "guards", "port")
    order(game, "raiders", "keep")
    game.bell()
    assert places(game) == {"guards": meeting, "raiders": meeting}
    assert [battle["area"] for battle in game.view()["battles"]] == [meeting]


def test_the_bell_moves_then_runs_the_rules_for_arriving_and_then_its_own():
    game = marching(
        "Guards|North|Keep||5",
        "Pikes|East|Port||5",
        rules=rows(
            RULES, "B-1|bell|force||set strength to 2 * strength", "A-1|arrives|force||take 1 from strength"
        ),
    )
    order(game, "guards", "ford")
    game.bell()
    assert report(game, "guards") == [
        ("Guards is now at Ford.", None),
        ("Guards: strength 5 to 4.", "A-1"),
        ("Guards: strength 4 to 8.", "B-1"),
    ]
    assert report(game, "pikes") == [("Pikes: strength 5 to 10.", "B-1")]
    game.bell()
    assert report(game, "guards") == [("Guards: strength 8 to 16.", "B-1")]


@pytest.mark.parametrize(
    ("seat", "data", "code", "detail"),
    [
        ("guards", {"to": "isle"}, "no_route", "there is no open way from Keep to Isle"),
        ("guards", {"to": "atlantis"}, "unknown_area", "There is no area 'atlantis'"),
        ("guards", {"via": ["atlantis"]}, "unknown_area", "There is no area 'atlantis'"),
        ("guards", {"hour": 1}, "wrong_hour", "it is turn 2, not turn 1"),
        ("guards", {"force": "scouts"}, "forbidden", "does not command Scouts"),
        ("south-staff", {}, "forbidden", "does not command Guards"),
        ("scouts", {"force": "scouts"}, "in_battle", "Scouts is in a battle"),
        ("north-staff", {"force": "nobody"}, "unknown_force", "There is no force 'nobody'"),
    ],
)
def test_an_order_that_cannot_be_is_refused(seat, data, code, detail):
    game = marching("Guards|North|Keep", "Scouts|North|Moor", "Raiders|South|Moor")
    game.bell()
    refused = game.refusal(seat, "order_move", {"force": "guards", "to": "ford", "hour": 2, **data})
    assert (refused.code, detail in refused.detail) == (code, True)


def test_the_umpire_puts_a_force_anywhere_which_ends_its_order_and_its_battle():
    game = marching("Guards|North|Keep", "Scouts|North|Moor", "Raiders|South|Moor")
    order(game, "guards", "port")
    game.bell()
    for force in ("guards", "raiders"):
        game.act("umpire", "place_force", force=force, area="isle")
    assert (game.view()["battles"], "order" in game.view()["forces"]["guards"]) == ([], False)
    assert "Raiders leaves the battle at Moor, which is called off." in told(game, "hall")
    assert places(game) == {"guards": "isle", "scouts": "moor", "raiders": "isle"}


DIVIDED = rows(
    "Name,Of,Start,Least,Most,Seen by,Divided\n",
    "Strength|force||1||own side|yes",
    "Water|force|3|||own side",
)


def test_a_split_divides_the_marked_values_and_a_merge_adds_them_up_again():
    game = marching("Guards|North|Keep||7", values=DIVIDED)
    game.act("guards", "split_force", force="guards", name="Van", hour=1)
    game.act("van", "split_force", force="van", name="Picket", shares={"strength": 1}, hour=1)
    assert [values(game, key) for key in ("guards", "van", "picket")] == [
        {"strength": n, "water": 3} for n in (4, 2, 1)
    ]
    assert (values(game, "van", "hall"), "strength" in told(game, "hall")) == ({}, False)
    order(game, "van", "ford", seat="guards")
    game.bell()
    assert game.refusal("van", "merge_forces", force="van", into="guards", hour=2).code == "bad_input"
    game.act("guards", "merge_forces", force="picket", into="guards", hour=2)
    assert (values(game, "guards")["strength"], game.view()["forces"]["picket"]["on_map"]) == (5, False)


def test_a_force_in_the_open_cannot_vanish_into_a_hidden_one():
    game = playing(
        values=DIVIDED, forces="Name,Side,Area,Hidden\nGuards,North,Keep\nSpies,North,Keep,yes"
    ).start()
    assert "given away" in game.refusal("guards", "merge_forces", force="guards", into="spies", hour=1).detail
    game.act("spies", "merge_forces", force="spies", into="guards", hour=1)
    assert values(game, "guards")["strength"] == 2


def test_taking_a_split_back_names_the_force_that_goes():
    game = marching("Guards|North|Keep||7", values=DIVIDED)
    game.act("guards", "split_force", force="guards", name="Van", hour=1)
    game.act("guards", "take_back", action=game.last_action)
    assert "Van is no longer in the game." in told(game, "guards")


@pytest.mark.parametrize(
    ("data", "code"),
    [
        ({"name": "Ford"}, "name_taken"),
        ({"name": "umpires"}, "name_taken"),
        ({"name": "!!!"}, "name_taken"),
        ({"shares": {"strength": 8}}, "bad_input"),
        ({"shares": {"strength": 7}}, "bad_input"),
        ({"shares": {"water": 1}}, "bad_input"),
    ],
)
def test_a_split_that_cannot_be_is_refused(data, code):
    game = marching("Guards|North|Keep||7", values=DIVIDED)
    assert (
        game.refusal("guards", "split_force", {"force": "guards", "name": "Van", "hour": 1, **data}).code
        == code
    )


def test_nothing_splits_unless_the_organiser_marks_a_value_that_can_be_divided():
    game = marching("Guards|North|Keep||7")
    assert game.refusal("guards", "split_force", force="guards", name="Van", hour=1).code == "not_now"
    assert "only a force's number" in faults(values="Name,Of,Divided\nWorth,area,yes")[0]


def test_a_detachment_can_be_asked_for_ruled_on_and_given_a_new_value_by_amended_rules():
    sheets = {
        "areas": AREAS,
        "links": LINKS,
        "forces": rows(FORCES, "Guards|North|Keep||7"),
        "buttons": rows(BUTTONS, "Feed|side|staff|whom: force"),
        "rules": rows(RULES, "F-1|Feed|side||add 1 to whom.water"),
    }
    game = playing(**sheets, values=DIVIDED).start()
    game.act("guards", "split_force", force="guards", name="Van", hour=1)
    press(game, "north-staff", "feed", whom="Van")
    rule(game, adjust=[{"type": "set_value", "data": {"thing": "van", "value": "strength", "to": 9}}])
    game.act("umpire", "amend_rules", scenario=scenario(**sheets, values=DIVIDED + "\nFood,force,2"))
    assert values(game, "van") == {"strength": 9, "water": 4, "food": 2}


def test_the_order_of_forces_in_the_workbook_never_changes_a_bell():
    rules = rows(
        RULES,
        'A|arrives|force||take roll("1d6") from strength',
        "C|contact|force|strength < 17|retreat",
        "|||strength = 17|halt",
        "B|battle|force||add count(enemies where area = this.area) to strength",
        "O|bell|force|not hidden|set area.owner to side",
        "E|battle ends|force|not won|retreat",
    )
    cells, fought = [f"{x}{y}" for x in "ABC" for y in "123"], 0
    for seed in range(25):
        random = Random(seed)
        forces = [
            f"F{n}|{random.choice(['North', 'South', 'East'])}|{random.choice(cells)}|"
            f"{random.choice(['1', '1', '2', '0.5', '3'])}|20|{random.choice(['yes', 'no'])}"
            for n in range(9)
        ]
        games = [
            playing(
                areas="Name,Grid,Table\nMap,3 x 3 squares,One / Two",
                links="From,To,Cost\nA1,A2,2\nB2,C2,1.5",
                forces=rows("Name,Side,Area,Speed,Strength,Hidden\n", *each),
                rules=rules,
            ).start()
            for each in (forces, random.sample(forces, 9))
        ]
        for _ in range(3):
            battles, goals = games[0].view()["battles"], [random.choice(cells).lower() for _ in forces]
            fought += len(battles)
            for game in games:
                for battle in battles:
                    game.act("umpire", "report_battle", area=battle["area"])
                for n, goal in enumerate(goals):
                    order(game, f"f{n}", goal)
                game.bell()
            for seat in ("umpire", "north-staff", "south-staff", "hall"):
                assert games[0].view(seat) == games[1].view(seat)
    assert fought > 15
