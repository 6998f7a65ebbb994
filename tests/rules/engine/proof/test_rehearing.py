"""`verify --rules` passes honest play, and names the entry at which a log was forged."""

import io
from copy import deepcopy
from dataclasses import replace
from random import Random

import pytest

from rules import registry
from rules.engine.log.findings import Unsound
from rules.engine.log.verification import Verifier
from rules.engine.proof import wording
from rules.registry import installed
from tests.support.arctic import NORD, allocate, contest, fight, order
from tests.support.forgery import bodies_of, exported, played_by_bots, proved, signed

CAMPAIGNS, FORGERIES_OF_EACH = 20, 6


def leaves(node, path=()):
    if isinstance(node, dict | list):
        for key, each in node.items() if isinstance(node, dict) else enumerate(node):
            yield from leaves(each, (*path, key))
    elif node is not None:
        yield path, node


def mutate(bodies, place, random):
    """One value of an outcome, to another that this log has under that name if there is one."""
    if not (own := list(leaves(bodies[place]["data"]))):
        return False
    (*steps, name), value = random.choice(own)
    alike = (each for body in bodies[1:] for path, each in leaves(body["data"]) if path[-1] == name)
    others = sorted({each for each in alike if type(each) is type(value) and each != value})
    node = bodies[place]["data"]
    for step in steps:
        node = node[step]
    changed = not value if isinstance(value, bool) else value + (1 if not isinstance(value, str) else "x")
    node[name] = random.choice(others) if others else changed
    return True


def drop(bodies, place, random):
    """Not a whole action of a seat, without which the log may be that of another honest game."""
    body = bodies[place]
    return not ("input" in body and "seat" in body) and bodies.pop(place)


def add(bodies, place, random):
    """Another outcome for the action before."""
    extra = {name: value for name, value in random.choice(bodies[1:]).items() if name != "input"}
    bodies.insert(place, extra | {"action": bodies[place - 1]["action"]})
    return extra["type"] != bodies[place + 1]["type"]


@pytest.mark.slow
@pytest.mark.parametrize("ruleset", installed())
def test_bots_with_random_rulings_pass_and_each_forgery_is_caught_at_its_entry(ruleset):
    caught = 0
    for seed in range(CAMPAIGNS):
        game, random = played_by_bots(ruleset, seed), Random(seed)
        heard, honest = proved(exported(game.log)), bodies_of(game.log)
        assert (heard.checked_to, heard.unsettled) == (len(game.log), [])
        after_the_set_up = next(place for place, body in enumerate(honest) if body["action"] != "setup") + 1
        for forge in (mutate, drop, add) * (FORGERIES_OF_EACH // 3):
            while not forge(
                bodies := deepcopy(honest), place := random.randrange(after_the_set_up, len(honest)), random
            ):
                pass
            while bodies[place : place + 1] and bodies[place] | {"salt": ""} == honest[place] | {"salt": ""}:
                place += 1  # Of two entries that are just the same, it is the second that was dropped.
            with pytest.raises(Unsound, match=f"^Entry {place + 1}:"):
                proved(signed(bodies))
            caught += 1
    assert caught * len(installed()) >= 500


def test_a_sectors_result_that_was_changed_passes_the_plain_checks_and_not_these(game):
    contest(game, "bodo", 2, 4)
    bodies = bodies_of(game.log)
    place = next(n for n, body in enumerate(bodies) if body["data"].get("status") == "full")
    bodies[place]["data"]["status"] = "partial"
    bodies[place]["text"] = bodies[place]["text"].replace("full", "partial")
    assert Verifier(lambda: signed(bodies), io.BytesIO()).verify().entries == len(bodies)
    with pytest.raises(
        Unsound, match=f"^Entry {place + 1}: the log has “.*partial.*”, but the rules give “.*full"
    ):
        proved(signed(bodies))


def test_a_forged_value_that_no_sentence_shows_is_spelt_out():
    bodies = bodies_of(played_by_bots("homebrew", 0).log)
    changes = next(
        found
        for body in bodies
        if body["type"] == "values_changed"
        and (found := body["data"]["changes"])
        and type(found[-1]["after"]) is int
    )
    honest, changes[-1]["after"] = changes[-1]["after"], 987
    told = f"other details for it. Its changes, number {len(changes)}, after is 987, and should be {honest}.$"
    with pytest.raises(Unsound, match=told):
        proved(signed(bodies))


def test_a_sentence_cannot_say_what_its_event_does_not(game):
    order(game, "report_losses", vehicles=2)
    *rest, loss = bodies_of(game.log)
    with pytest.raises(Unsound, match=r"says “Brigade Nord loses 1 vehicle”, but it means “.* 2 vehicles”"):
        proved(signed([*rest, loss | {"text": "Brigade Nord loses 1 vehicle."}]))


def test_a_tick_that_is_left_out_or_comes_unprompted_is_named(game):
    fight(game)
    bodies = bodies_of(game.log)
    bell = next(place for place, body in enumerate(bodies) if body["type"] == "bell_rang")
    with pytest.raises(Unsound, match=f"^Entry {bell + 2}: what had become due is left out"):
        proved(signed(bodies[: bell + 1]))
    again = bodies[bell + 1] | {"action": f"{bodies[bell + 1]['input']['type']}-{len(bodies) + 1}"}
    with pytest.raises(Unsound, match=f"^Entry {len(bodies) + 1}: nothing had made it due"):
        proved(signed([*bodies, again]))


def test_a_rulings_replacement_is_held_to_the_rules_too(game):
    order(game, "report_losses", vehicles=2)
    game.act("umpire", "issue_ruling", reason="It was three", amend={game.last_action: {"vehicles": 3}})
    bodies = bodies_of(game.log)
    place = next(place for place, body in enumerate(bodies) if body["data"].get("replacements"))
    carried = bodies[place]["data"]["replacements"][0]["events"]["0"]
    carried["data"]["units"]["unnamed"]["vehicles"], carried["text"] = 1, "Brigade Nord loses 1 vehicle."
    with pytest.raises(Unsound, match=f"^Entry {place + 1}: the correction is not .*1 vehicle.*3 vehicles"):
        proved(signed(bodies))


def test_what_an_umpire_kept_flagged_or_adjusted_is_listed_and_is_no_fault(game):
    order(game, "lose_co")
    lost = game.last_action
    order(game, "replace_co")
    game.act("umpire", "issue_ruling", reason="It never fought", void=[lost])
    set_loris = {"type": "set_loris", "data": {"battlegroup": NORD, "loris": 1}}
    game.act("umpire", "issue_ruling", reason="As on the table", adjust=[set_loris])
    game.act(
        "umpire",
        "issue_ruling",
        reason="Too late",
        void=[order(game, "roll_command")[0].action],
        later_actions="keep",
    )
    doings = proved(exported(game.log)).doings
    told = ("1 action stand that the rules now refuse", "adjusts 1 value", "keeps later play")
    for line, what, why in zip(doings, told, ("It never fought", "As on the table", "Too late"), strict=True):
        assert (what in line, why in line) == (True, True)


def test_the_desk_the_timer_and_take_backs_pass(game):
    game.act(NORD, "send_message", to=["pact"], text="Yield", after_seconds=60)
    game.act(NORD, "roll_dice", roll="3d10")
    game.act(NORD, "take_back", action=order(game, "report_losses", vehicles=1)[0].action)
    game.time.wait(3600)
    game.timer()
    game.time.wait(-600)
    game.act("umpire", "reissue_seat", seat=NORD, player="A stand-in")
    order(game, "roll_command", dice=[1, 2])
    assert {"message_delivered", "deadline_moved"} <= {each.type for each in game.events()}
    assert proved(exported(game.log)).checked_to == len(game.log)


def test_it_says_how_far_it_could_check(game):
    order(game, "roll_command")
    allocate(game, "pact", bodo=1)
    verifier = Verifier(lambda: exported(game.log, game.campaign.seats[NORD]), io.BytesIO())
    told = " ".join(wording.of_rehearing(proved(verifier.lines()), verifier.verify()))
    assert "every outcome up to entry 3: 2 actions. Entry 4 is face down" in told


@pytest.mark.parametrize(
    ("decided_by", "corrected_in", "told"),
    [
        ("0.1.5", {"AS-20": "0.2.0"}, None),
        ("0.1.5", {"AS-19": "0.2.0"}, "but the rules give"),
        (registry.RELEASE, {"AS-20": "0.2.0"}, "but the rules give"),
        ("99.0", {}, "Release 99.0 decided it, so upgrade"),
    ],
)
def test_only_a_rule_that_was_corrected_since_leaves_it_unsettled(
    game, monkeypatch, decided_by, corrected_in, told
):
    monkeypatch.setitem(installed(), "arctic-strike", replace(game.ruleset, corrected_in=corrected_in))
    order(game, "report_losses", vehicles=2)
    order(game, "roll_command")
    bodies = bodies_of(game.log)
    bodies[0]["data"]["release"], bodies[2]["data"]["units"]["unnamed"]["vehicles"] = decided_by, 1
    if told:
        with pytest.raises(Unsound, match=f"^Entry 3: .*{told}"):
            proved(signed(bodies))
    else:
        heard = proved(signed(bodies))
        (line,) = heard.unsettled
        assert ("Entry 3:" in line, "verifier of release 0.1.5" in line, heard.checked_to) == (True, True, 4)


def test_naming_another_release_does_not_hide_a_false_sentence(game):
    order(game, "report_losses", vehicles=2)
    bodies = bodies_of(game.log)
    bodies[0]["text"] = "NATO wins by default."
    with pytest.raises(Unsound, match=r"^Entry 1: the log says “NATO wins"):
        proved(signed(bodies))
    bodies[0]["data"]["release"], bodies[2]["text"] = "0.1.9", "Nothing is lost."
    assert [line[:8] for line in proved(signed(bodies)).reworded] == ["Entry 1:", "Entry 3:"]


@pytest.mark.parametrize("seq", [-1, 0, 9999])
def test_a_log_cannot_pass_its_dice_off_as_a_parents_by_claiming_to_be_a_fork(game, seq):
    order(game, "roll_command")
    game.act("umpire", "end_campaign")
    bodies = bodies_of(game.log)
    bodies[0]["data"]["forked_from"] = {
        "campaign": "x",
        "name": "x",
        "seq": seq,
        "hash": "",
        "first_digest": "",
    }
    with pytest.raises(Unsound, match="no fork begins where it says"):
        Verifier(lambda: signed(bodies), io.BytesIO()).verify()
