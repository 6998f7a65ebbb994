"""Who sees a hidden force."""

from random import Random

from rules.homebrew.map.pages import map_of
from rules.testing.random_play import attempt
from tests.support.desk import rule
from tests.support.homebrew import BUTTONS, RULES, order, places, playing, press, rows

ROAD = "Name,Grid\nRoad,1 x 8 squares"
FORCES = "Name,Side,Area,Hidden,Sight,Speed\n"


def on_the_road(*forces, **sheets):
    return playing(areas=ROAD, links="", forces=rows(FORCES, *forces), **sheets).start()


def test_it_is_seen_within_an_enemys_sight_and_allies_share_that():
    game = on_the_road("Scouts|North|A1|yes", "Raiders|South|A3||2", "Pikes|East|A8")
    assert [places(game, seat).get("scouts") for seat in ("raiders", "pikes", "hall")] == ["a1", "a1", None]
    assert [game.view(seat)["report"]["sees"] for seat in ("raiders", "pikes", "scouts")] == [
        ["scouts"],
        [],
        [],
    ]


def test_out_of_sight_there_is_only_the_last_sighting_with_its_period():
    game = on_the_road("Scouts|North|A2|yes", "Raiders|South|A1")
    game.bell()
    order(game, "scouts", "a8")
    for _ in range(3):
        game.bell()
    seen = game.view("raiders")["forces"]["scouts"]
    assert (seen["last_seen"], {"area", "order"} & seen.keys()) == ({"area": "a2", "period": 2}, set())
    (there,) = (area for area in map_of(game.state("raiders"))["areas"] if "Scouts" in area["told"])
    assert there["told"] == "A2. Scouts (North), last seen 3 turns ago."


def test_a_force_that_hides_was_last_seen_there_and_one_that_is_revealed_is_seen_by_all():
    game = on_the_road(
        "Scouts|North|A5",
        "Raiders|South|A1",
        buttons=rows(BUTTONS, "Hide|force", "Show|force"),
        rules=rows(RULES, "H|Hide|force||set hidden to yes", "S|Show|force||reveal"),
    )
    press(game, "scouts", "hide")
    order(game, "scouts", "a6")
    game.bell()
    assert game.view("raiders")["forces"]["scouts"]["last_seen"] == {"area": "a5", "period": 1}
    press(game, "scouts", "show")
    assert (places(game, "hall")["scouts"], game.seen_by("hall")[-1]["text"]) == (
        "a6",
        "Scouts is revealed at A6.",
    )


def test_a_battle_shows_it_to_the_hall_but_not_where_it_goes_afterwards():
    game = on_the_road(
        "Scouts|North|A2|yes",
        "Raiders|South|A2",
        rules=rows(RULES, 'E|battle ends|force|not won|move to "A8"'),
    )
    game.bell()
    assert places(game, "hall")["scouts"] == "a2"
    game.act("umpire", "report_battle", area="a2", winner="south")
    assert game.view("raiders")["forces"]["scouts"]["last_seen"] == {"area": "a2", "period": 2}
    assert ["'a8'" in str(game.seen_by(seat, 1)) for seat in ("hall", "raiders", "scouts")] == [
        False,
        False,
        True,
    ]


def test_the_umpires_putting_it_elsewhere_tells_its_enemies_only_that_it_has_gone():
    game = on_the_road("Scouts|North|A2|yes", "Spies|North|A2|yes", "Raiders|South|A1")
    game.act("umpire", "place_force", force="scouts", area="a8")
    rule(game, adjust=[{"type": "set_value", "data": {"thing": "spies", "value": "area", "to": "a8"}}])
    assert places(game, "raiders") == {"raiders": "a1"}
    assert "'a8'" not in str(game.seen_by("raiders", 1))


def test_two_campaigns_that_differ_in_where_an_unseen_force_went_look_the_same_to_its_enemies():
    """It keeps to columns E to G. Its enemies keep to A and B, and see one link."""
    far, near = ([f"{x}{y}" for x in columns for y in "123"] for columns in ("efg", "ab"))
    apart = 0
    for seed in range(8):
        random = Random(seed)
        first = playing(
            areas="Name,Grid,Table\nMap,7 x 3 hexes,One",
            links="From,To,Cost\nF1,F2,3",
            forces=rows(
                "Name,Side,Area,Hidden,Speed,Strength\n",
                "Ghosts|North|F2|yes|2|9",
                "Guards|North|B2|no|1|9",
                "Raiders|South|A1|no|1|9",
                "Pikes|East|A3|yes|1|9",
            ),
            values="Name,Of,Seen by,Divided\nStrength,force,own side,yes",
            rules=rows(
                RULES,
                'A|arrives|force||take roll("1d3") from strength',
                'T|arrives|area|name = "G1"|tell umpires "Somebody is at {name}."',
                "H|arrives|force|strength < 5|halt",
            ),
        ).start()
        twins = (first, first.fork())
        for _ in range(4):
            goals = {force: random.choice(near) for force in ("guards", "raiders", "pikes")}
            for game in twins:
                order(game, "ghosts", random.choice(far))
                for force, goal in goals.items():
                    attempt(order, game, force, goal)
                game.bell()
            apart += places(twins[0])["ghosts"] != places(twins[1])["ghosts"]
            for seat in ("raiders", "south-staff", "pikes", "hall"):
                assert all_that_shows(twins[0], seat, far) == all_that_shows(twins[1], seat, far)
    assert apart > 20


def all_that_shows(game, seat, areas):
    tries = [
        *(
            ("order_move", {"force": force, "to": area, "hour": game.hour})
            for area in areas
            for force in ("raiders", "ghosts")
        ),
        *(
            ("challenge", {"force": "raiders", "against": "ghosts", "area": area, "hour": game.hour})
            for area in areas[:3]
        ),
        *(("report_battle", {"area": area}) for area in areas[:3]),
        ("merge_forces", {"force": "raiders", "into": "ghosts", "hour": game.hour}),
    ]
    answers = []
    for action, data in tries if seat == "raiders" else ():
        answer = attempt((other := game.fork()).act, seat, action, data)
        answers.append(str(answer) if isinstance(answer, Exception) else (answer[0].text, len(other.log)))
    events = [{**event, "hash": None, "digest": None} for event in game.seen_by(seat)]
    return {**game.state(seat), "hash": None}, map_of(game.state(seat)), len(game.log), events, answers


def test_an_entry_that_has_nothing_to_say_is_not_news():
    game = on_the_road("Guards|North|A1", "Raiders|South|A8")
    order(game, "guards", "a2")
    game.bell()
    ended = [each for each in game.events() if "(route)" in str(getattr(each.data, "changes", ""))]
    assert [(each.type, each.data.routine) for each in ended] == [("values_noted", True)]
