"""A preview tells the truth, and neither it nor a refusal tells the dice to come."""

from collections import Counter
from random import Random

import pytest

from rules.differences import differences
from rules.refusals import Refused
from rules.registry import installed
from rules.testing.random_play import attempt, play_on, random_ruling
from tests.support import playing_umpires
from tests.support.arctic import NORD, contest, order, small_decks
from tests.support.global_war import War, german, soviet
from tests.support.memory import Game
from tests.support.plain import PACT, Battle, fixed_table, nato, pact
from tests.support.random_play import busy_seats, seats_of


def rule(game, seat="umpire", **orders):
    return game.act(seat, "issue_ruling", orders, reason="A slip")


def told(events):
    return {line for event in events if event.type == "history_corrected" for line in event.data.instructions}


@pytest.mark.slow
@pytest.mark.parametrize("ruleset", installed())
@pytest.mark.parametrize("seed", range(4))
def test_a_preview_that_is_not_provisional_equals_the_result(ruleset, seed):
    umpires = playing_umpires(ruleset)
    game, random, counts = Game(ruleset, dice_seed=str(seed), seats=umpires), Random(seed), Counter()
    seats = [name for name in busy_seats(seats_of(game)) if name not in umpires]
    for _ in range(200):
        if counts[True] == 10:
            break
        if not all(play_on(game, random, seats) for _ in range(3)) or len(game.log) > 200:
            game = Game(ruleset, dice_seed=str(random.random()), seats=umpires)
            continue
        umpire = random.choice(["umpire", "umpire", *umpires])
        orders, before = random_ruling(random, game.seen_by(umpire)), game.view(umpire)
        preview, result = (
            attempt(game.preview, umpire, orders),
            attempt(game.act, umpire, "issue_ruling", orders),
        )
        if isinstance(preview, Exception):
            assert (type(result), str(result)) == (type(preview), str(preview))
        elif preview.broken or isinstance(result, Exception):
            assert result.code == "breaks_invariant"
            assert preview.doubts or result.detail.startswith(preview.broken[0])
        elif not preview.provisional:
            found = [
                (".".join(each.path), each.before, each.after)
                for each in differences(before, game.view(umpire))
            ]
            assert found == [(each.path, each.before, each.after) for each in preview.differences]
            assert set(preview.instructions) <= told(result)
            assert {event.action for event in result} == {game.last_action}
            counts[bool(found)] += 1
    assert counts[True] == 10


@pytest.mark.parametrize("order_for_dice", ["dice", "reroll"])
def test_example_cards_never_make_a_ruling_broken_and_a_refusal_shows_no_real_one(order_for_dice):
    outcomes = Counter()
    for seed in range(12):
        game = Game(dice_seed=str(seed)).start()
        contest(game, "bodo", 1, 1)
        drawn = next(event for event in game.events("flights_drawn") if event.data.side == "nato")
        card = next(key for key in drawn.data.cards if game.campaign.game.cards[key].role != "transport")
        game.act("nato-staff", "assign_air_card", hour=1, card=card, battlegroup=NORD)
        orders = (
            {"reroll": [drawn.action]} if order_for_dice == "reroll" else {"dice": {drawn.action: [6, 6]}}
        )
        preview = game.preview("umpire", orders)
        if preview.new_dice:
            assert (preview.broken, preview.doubts[0][:17]) == ([], "It may be refused")
        result = attempt(game.act, "umpire", "issue_ruling", {"reason": "A cocked die", **orders})
        outcomes[isinstance(result, Refused)] += 1
        if isinstance(result, Refused):
            assert result.detail.startswith("The new dice do not fit")
            assert (card in result.detail) == (card in str(preview.doubts))
    assert outcomes[False] > 0
    assert bool(outcomes[True]) == (
        order_for_dice == "reroll"
    )  # More cards of the same order keep the first.


def test_rerolling_an_attack_that_a_retreat_followed_may_be_refused():
    accepted = set()
    for seed in range(8):
        game = Battle(nato("guard", "0505"), pact("tanks", "0605", "w"), dice_seed=str(seed)).end_phase()
        table = fixed_table("Dr1") | {"rows": [["-"]] * 3 + [["Dr1"]] * 3, "results": ["-", "Dr1"]}
        game.act("umpire", "load_table", name="combat", table=table)
        game.order(PACT, "attack_hex", hex="0505", units=["tanks"], dice=[6])
        reroll = {"reason": "A cocked die", "reroll": [game.last_action]}
        game.order("nato-staff", "retreat_unit", hex="0505", unit="guard", path=["0404"], facing="e")
        preview = game.preview("umpire", reroll)
        assert (preview.broken, preview.doubts[0][:17]) == ([], "It may be refused")
        accepted.add(not isinstance(attempt(game.act, "umpire", "issue_ruling", reroll), Refused))
    assert accepted == {True, False}


def test_new_dice_that_nothing_follows_raise_no_doubt(game):
    order(game, "roll_command")
    preview = game.preview("umpire", {"reroll": [game.last_action]})
    assert (preview.provisional, preview.new_dice, preview.doubts) == (True, True, [])


def flights_drawn():
    game = Game().start()
    contest(game, "bodo", 1, 1)
    return game, "roll_flights"


def turn_opened():
    return War().until("axis", "naval", turn=2), "open_turn"


def losses_forced():
    war = War(stacks={"warsaw": german(infantry=9), "minsk": soviet(infantry=1)}).until("axis", "combat")
    war.attack("minsk", "warsaw", die=6)
    return war, "force_land_step"


@pytest.mark.parametrize("later_actions", ["recalculate", "keep"])
@pytest.mark.parametrize("play", [flights_drawn, turn_opened, losses_forced])
def test_a_voided_step_that_is_still_due_is_shown_to_happen_again(play, later_actions):
    game, step = play()
    action = [event.action for event in game.events() if event.input and event.input.type == step][-1]
    orders, before = {"void": [action], "later_actions": later_actions}, game.view()
    preview = game.preview("umpire", orders)
    assert (preview.differences, preview.instructions, preview.provisional) == ([], [], False)
    assert (step, "inserted") in [(each.type, each.effect) for each in preview.affected]
    assert (told(rule(game, **orders)), game.view()) == (set(), before)


def test_a_step_that_is_voided_and_rerolled_falls_due_with_new_dice(game):
    contest(game, "bodo", 1, 1)
    drawn = game.events("flights_drawn")[-1]
    assert game.preview("umpire", {"void": [drawn.action], "reroll": [drawn.action]}).new_dice
    events = rule(game, void=[drawn.action], reroll=[drawn.action])
    (again,) = [
        body for event in events[1:] for part in event.data.replacements for body in part.events.values()
    ]
    assert again["dice"][0]["label"] == "flights/pact/hour-1/1/1"


def test_a_latecomer_who_holds_an_air_card_cannot_be_voided_alone():
    game = Game(sides=small_decks()).start()
    (offer,) = [each for each in game.state()["allowed_actions"] if each["type"] == "add_battlegroup"]
    (added, _) = game.act("umpire", "add_battlegroup", offer["choices"][0])
    contest(game, "bodo", 1, 1)
    game.act(
        "nato-staff", "assign_air_card", hour=1, card="nato-close", battlegroup=added.data.battlegroup.id
    )
    assert "not in the game" in game.preview("umpire", {"void": [added.action]}).broken[0]


def test_a_ruling_that_fails_anyway_is_refused_alike_whatever_the_real_dice():
    answers = set()
    for seed in range(6):
        game = Game(dice_seed=str(seed), settings={"flight_roll": "by_staff"}).start()
        contest(game, "bodo", 1, 1)
        game.act("nato-staff", "roll_flights", hour=1, dice=[1, 1])
        reroll = {"reason": "To see", "reroll": [game.last_action]}
        order(game, "report_combat", hour=1)
        probe = {"before": game.last_action, "type": "lose_aircraft", "data": {"hour": 1, "card": "a10-1"}}
        for last in ({"type": "typo"}, {"type": "set_cv", "data": {"battlegroup": "nobody", "cv": 5}}):
            orders = {**reroll, "insert": [probe], "adjust": [last]}
            answers.add(repr(attempt(game.act, "umpire", "issue_ruling", orders)))
    assert len(answers) == 2


def test_a_fault_that_no_dice_can_mend_is_not_blamed_on_them(game):
    order(game, "roll_command")
    reroll = game.last_action
    order(game, "report_combat", hour=1)
    orders = {"reroll": [reroll], "amend": {game.last_action: {"battlegroup": "nobody"}}}
    assert attempt(game.preview, "umpire", orders).code == "unknown_battlegroup"
    assert game.refusal("umpire", "issue_ruling", orders, reason="A slip").code == "unknown_battlegroup"
