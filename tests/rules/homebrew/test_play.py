from rules.engine.log.replay import replay
from rules.homebrew.book.book import book_of
from rules.homebrew.language import world
from tests.support.desk import rule, verified
from tests.support.homebrew import (
    BASE,
    BUTTONS,
    RULES,
    VALUES,
    WATER,
    playing,
    press,
    rows,
    scenario,
    told,
    values,
)

THIRSTY = {
    "values": WATER,
    "rules": rows(RULES, "D-1|bell|force||take 1 from water", 'D-2|Dig|||add roll("1d6") to water'),
    "buttons": rows(BUTTONS, "Dig|force|||water < 3|turn"),
}


def test_a_change_is_a_plain_sentence_that_cites_its_rule_for_those_who_see_it():
    game = playing(**THIRSTY).start()
    (ours,) = [each for each in game.bell() if each.audience == "side:north"]
    assert (ours.text, ours.rules) == ("Guards: water 3 to 2. Scouts: water 3 to 2.", ("D-1",))
    assert [thing for thing in ("guards", "raiders", "pikes") if "water" in values(game, thing, "pikes")] == [
        "raiders",
        "pikes",
    ]
    assert ("Guards: water" in told(game, "south-staff"), "Pikes: water" in told(game, "south-staff")) == (
        False,
        True,
    )


def test_a_row_reads_the_game_as_it_stood_and_the_order_of_forces_never_matters():
    rules = rows(
        RULES,
        "R-1|bell|force||set strength to sum(strength of enemies)",
        "R-2|bell|force||set area.owner to side",
        "R-3|bell|force||add 1 to area.worth",
    )
    head, *forces = BASE["forces"].splitlines()
    games = [
        playing(rules=rules, forces="\n".join([head, *order])).start() for order in (forces, forces[::-1])
    ]
    for game in games:
        game.bell()
        assert [values(game, key)["strength"] for key in ("guards", "scouts", "raiders", "pikes")] == [
            9,
            9,
            7,
            7,
        ]
        assert (game.view()["areas"]["moor"]["owner"], values(game, "moor")["worth"]) == (None, 4)
        assert "R-2, row 1 of that rule, column Do, is skipped for Moor" in told(game, "umpire")
    assert games[0].view() == games[1].view()


def test_a_row_that_cannot_be_worked_out_is_skipped_for_that_subject_alone(monkeypatch):
    game = playing(
        rules=rows(
            RULES,
            "R-1|bell|force||add 1 to strength",
            "|||8 / (strength - 2) > 0|add 1 to strength",
            "R-2|bell|||let n be count(forces)",
        )
    ).start()
    monkeypatch.setattr(world, "MOST_WORK", 3)
    game.bell()
    assert [values(game, key)["strength"] for key in ("guards", "scouts")] == [8, 2]
    assert "R-1, row 2 of that rule, column If, is skipped for Scouts: it divides by zero." in told(
        game, "umpire"
    )
    assert ("over the limit of 3" in told(game, "umpire"), "skipped" in told(game, "scouts"), game.hour) == (
        True,
        False,
        2,
    )


def test_numbers_stay_exact_and_bounded_through_the_log():
    game = playing(
        values=rows(VALUES, "Third|campaign|0", "Huge|campaign|1000000"),
        rules=rows(RULES, "R-1|bell|||add 1/3 to third", "||||set huge to huge * huge"),
    ).start()
    for _ in range(3):
        game.bell()
    assert (values(game), replay(game.ruleset, game.log)) == ({"third": 1, "huge": 10**12}, game.campaign)


def test_replay_runs_no_formula(monkeypatch):
    game = playing(**THIRSTY).start()
    game.bell()
    book_of.cache_clear()
    monkeypatch.setattr(world, "Place", None)
    monkeypatch.setattr(world.World, "read", None)
    assert replay(game.ruleset, game.log) == game.campaign


def test_a_button_keeps_to_its_seat_its_condition_and_its_once():
    game = playing(**THIRSTY).start()

    def refused(seat, subject=None, hour=None, **inputs):
        return game.refusal(
            seat, "press", button="dig", subject=subject, hour=hour or game.hour, inputs=inputs
        ).code

    assert refused("guards") == "not_now"
    game.bell()
    game.bell()
    assert [
        refused("scouts", "guards"),
        refused("south-staff", "guards"),
        refused("guards", hour=2),
        refused("guards", depth=1),
    ] == ["forbidden", "forbidden", "wrong_hour", "bad_input"]
    press(game, "north-staff", "dig", "guards", dice=[1])
    assert (values(game, "guards")["water"], refused("guards")) == (2, "not_now")
    game.bell()
    press(game, "guards", "dig", dice=[6])
    assert values(game, "guards")["water"] == 3


def test_what_a_button_asks_is_there_by_name():
    asks = "men: number; foe: force; how: raid / siege; loud: yes/no"
    rules = rows(
        RULES,
        'R-1|Hit||how = "siege" and loud|take men from foe.strength',
        '||||tell enemies "{name} hits {foe} with {men}"',
    )
    game = playing(buttons=rows(BUTTONS, f"Hit|force||{asks}"), rules=rules).start()
    press(game, "guards", "hit", men=3, foe="Raiders", how="Siege", loud=True)
    assert (values(game, "raiders")["strength"], "Guards hits Raiders with 3." in told(game, "pikes")) == (
        1,
        True,
    )
    wrong = {"button": "hit", "hour": 1, "inputs": {"men": -1, "foe": "raiders", "how": "raid", "loud": "no"}}
    assert game.refusal("guards", "press", wrong).detail == "inputs.men: should be 0 or more."


def test_the_moments_come_in_order_and_reinforcements_enter():
    moments = ("start", "bell", "night", "dawn")
    rules = rows(
        RULES, *(f'{when}|{when}|||tell everyone "{when} {{period}}/{{count(forces)}}"' for when in moments)
    )
    game = playing(rules=rules, forces=BASE["forces"].replace("Strength", "Strength,Arrives") + ",3").start()
    game.bell()
    game.act("umpire", "end_day")
    game.act("umpire", "start_day")
    assert [each.text for each in game.events("values_changed")] == [
        "start 1/3.",
        "bell 1/3.",
        "start 2/3.",
        "night 2/3.",
        "dawn 3/3.",
        "Pikes enters.",
        "start 3/4.",
    ]


def test_the_bells_rolls_wait_for_real_dice_if_the_umpire_wishes():
    sheets = {
        "values": rows(VALUES, "Wind|campaign|0"),
        "buttons": rows(BUTTONS, "Wave|force"),
        "rules": rows(RULES, 'R-1|bell|||set wind to roll("2d6")'),
    }
    game = playing(settings={"rules_wait_for_dice": True}, **sheets).start()
    game.bell()
    assert (values(game), game.refusal("guards", "press", button="wave", hour=2).code) == (
        {"wind": 0},
        "waiting_for_dice",
    )
    game.act("umpire", "roll_for_rules", when="bell", period=1, dice=[6, 5])
    assert (values(game), game.view()["waiting_for_dice"]) == ({"wind": 11}, False)


def test_a_ruling_amends_a_press_and_recalculates_what_followed():
    rules = rows(
        RULES,
        "R-1|Lose|||take men from strength",
        "R-2|bell|side||add sum(strength of forces where side = this) to points",
    )
    game = playing(buttons=rows(BUTTONS, "Lose|force||men: number"), rules=rules).start()
    press(game, "guards", "lose", men=5)
    slip = game.last_action
    game.bell()
    game.bell()
    events = rule(game, amend={slip: {"inputs": {"men": 1}}})
    assert (values(game, "north")["points"], "Guards: strength is 5, not 1." in events[1].text) == (12, True)
    rule(game, adjust=[{"type": "set_value", "data": {"thing": "guards", "value": "Area", "to": "Keep"}}])
    game.act("umpire", "end_campaign")
    assert (game.view()["forces"]["guards"]["area"], verified(game).corrections) == ("keep", 2)


def test_points_are_the_score_of_every_campaign_and_can_win_it():
    game = playing(
        rules=rows(
            RULES,
            "R-1|bell|side||add count(forces where side = this) to points",
            "R-2|bell|side|points >= 6|win",
        )
    ).start()
    game.act("umpire", "award_points", side="south", points=4, reason="A raid")
    game.act("umpire", "hide_score", hidden=True)
    game.bell()
    assert (
        values(game, "south"),
        values(game, "south", "raiders"),
        "points" in told(game, "hall").partition("kept")[2],
    ) == ({"points": 5}, {}, False)
    game.bell()
    results = game.state()["desk"]["results"]
    assert (results["points"], results["winner"]) == ({"north": 4, "south": 6, "east": 2}, "south")


def test_amended_rules_apply_from_then_on_and_a_ruling_uses_those_of_its_time():
    def book(times, **more):
        return {
            "buttons": rows(BUTTONS, "Score|force||hits: number"),
            "rules": rows(RULES, f"R-1|Score|||add {times} * hits to side.points"),
            **more,
        }

    game = playing(**book(1)).start()
    press(game, "guards", "score", hits=2)
    early = game.last_action
    forces = BASE["forces"].replace("Ford,6", "Ford,9") + "\nMilitia,South,Port,8642"
    amended = scenario(
        **book(10, forces=forces, values=rows(VALUES, "Strength|force||||own side", "Fuel|force|2"))
    )
    differences = game.ask("umpire", "compare_rules", scenario=amended)["differences"]
    assert (
        "Rules: R-1, Do, is “add 10 * hits to side.points” and was “add 1 * hits to side.points”."
        in differences
    )
    game.act("umpire", "amend_rules", scenario=amended)
    press(game, "guards", "score", hits=1)
    rule(game, amend={early: {"inputs": {"hits": 3}}})
    assert (values(game, "north")["points"], values(game, "guards")) == (13, {"strength": 9, "fuel": 2})
    assert (values(game, "militia", "militia"), "8642" in str(game.seen_by("guards"))) == (
        {"strength": 8642, "fuel": 2},
        False,
    )
    assert replay(game.ruleset, game.log) == game.campaign
    assert (
        "Militia is in the game" in game.refusal("umpire", "amend_rules", scenario=scenario(**book(1))).detail
    )


def test_why_fills_the_numbers_into_a_formula():
    game = playing(**THIRSTY).start()
    path, seats = ["forces", "guards", "values", "thirst"], game.campaign.seats
    assert game.ruleset.workings(game.campaign.game, seats["guards"], path) == [
        "if(water < 2, -1, 0) + count(areas)",
        "if(3 < 2, -1, 0) + 4",
    ]
    assert game.ruleset.workings(game.campaign.game, seats["raiders"], path) == []


def test_only_a_button_that_says_so_is_accepted_after_its_bell():
    buttons = "Name,Of,If late\nLosses,force,accept\nDig,force"
    game = playing(buttons=buttons, rules=rows(RULES, "L-1|Losses|||take 1 from strength")).start()
    game.bell()
    game.act("guards", "press", button="losses", hour=1)
    assert values(game, "guards")["strength"] == 5
    assert "it is turn 2, not turn 1" in str(game.refusal("guards", "press", button="dig", hour=1))
    assert game.refusal("guards", "press", button="losses", hour=3).code == "wrong_hour"


def test_a_blank_number_is_a_plain_zero():
    game = playing(rules=rows(RULES, "P-1|bell|side||add 2 to points")).start()
    assert repr(values(game, "north")["points"]) == "0"
    game.bell()
    assert "North: points 0 to 2." in told(game, "hall")


def test_a_side_is_told_when_a_deck_has_no_card_for_it():
    rules = rows(RULES, 'D-1|bell|side|name = "North"|draw 1 from "Luck"')
    game = playing(decks="Deck,Card\nLuck,Rain", rules=rules).start()
    game.bell()
    game.bell()
    assert "Luck has no card left to draw." in told(game, "north-staff")
