import pytest

from rules.engine.log.findings import Unsound
from tests.support import playing_umpires
from tests.support.arctic import NORD
from tests.support.desk import desk, readers, rule, verified
from tests.support.memory import Game


def results(game, seat="hall"):
    return tuple(desk(game, seat)["results"][part] for part in ("points", "winner", "reason"))


def award(game, side, points):
    game.act("umpire", "award_points", side=side, points=points, reason="For the ferry")
    return game.last_action


def test_the_score_is_the_objectives_held_and_the_points_awarded(game):
    game.act("umpire", "add_objective", id="bridge", name="The bridge", points=5, holder="nato")
    award(game, "nato", 2)
    award(game, "pact", -1)
    assert results(game) == ({"nato": 7, "pact": -1}, None, None)
    game.act("umpire", "hold_objective", objective="bridge", holder="pact")
    assert results(game)[0] == {"nato": 2, "pact": 4}


def test_rulings_correct_points(game):
    first, second = award(game, "nato", 20), award(game, "nato", 1)
    rule(game, amend={first: {"points": 2}}, void=[second])
    assert results(game)[0] == {"nato": 2, "pact": 0}
    rule(game, overturn=game.last_action)
    assert results(game)[0] == {"nato": 21, "pact": 0}


def test_a_hidden_score_is_kept_from_all_who_play_until_the_end():
    game = Game(seats=playing_umpires())
    game.act("umpire", "hide_score", hidden=True)
    hiding = game.last_action
    rule(game, amend={award(game, "nato", 3): {"points": 4}})
    assert (readers(game, "ferry"), results(game, "nato-umpire")[0]) == ({"umpire"}, {})
    assert game.refusal("nato-umpire", "hide_score", hidden=False).code == "forbidden"
    assert game.refusal("nato-umpire", "issue_ruling", reason="Peek", void=[hiding]).code == "not_correctable"
    game.act("umpire", "hide_score", hidden=False)
    rule(game, void=[game.last_action])
    undone = game.refusal("nato-umpire", "issue_ruling", reason="Peek", overturn=game.last_action)
    assert (undone.code, results(game)[0]) == ("not_correctable", {})
    game.act("umpire", "end_campaign", winner="nato", reason="On points")
    assert results(game) == ({"nato": 4, "pact": 0}, "nato", "On points")


def test_the_result_is_put_right_after_the_end_and_the_log_verifies(game):
    assert game.refusal("umpire", "correct_result", reason="Early").code == "not_ended"
    assert game.refusal("umpire", "end_campaign", winner="sweden").code == "unknown_side"
    game.act("umpire", "end_campaign", winner="nato")
    award(game, "pact", 3)
    game.act("umpire", "correct_result", winner="pact", reason="A ferry was forgotten")
    assert results(game) == ({"nato": 0, "pact": 3}, "pact", "A ferry was forgotten")
    game.act("umpire", "correct_result", reason="On reflection")
    assert (results(game)[1], verified(game).ended) == (None, True)
    for action, data in (("roll_dice", {"roll": "d6"}), ("send_message", {"to": [NORD], "text": "Hi"})):
        assert game.refusal("umpire", action, data).code == "campaign_ended"


def test_verify_takes_no_play_after_the_end(game):
    game.act("umpire", "end_campaign")
    game.campaign.clock.status = "paused"  # As a dishonest server might have it.
    game.act("umpire", "roll_dice", roll="d6")
    with pytest.raises(Unsound, match="after the end"):
        verified(game)


def test_a_ruleset_that_decides_its_winner_feeds_the_result():
    """NGP-14: nobody moves, so each side keeps the objectives that it began with."""
    game = Game(
        "north-german-plain",
        turns=1,
        objectives={"0505": {"name": "Town", "points": 3, "held_by": "nato"}},
    )
    for _ in range(4):
        now = game.view()
        game.act("umpire", "end_phase", turn=1, side=now["to_play"], phase=now["phase"])
    verdict = ("nato", "NATO wins, because its objectives are worth more: 3 points to 0.")
    assert results(game)[1:] == verdict
    (overruled,) = game.fork().act("umpire", "end_campaign", winner="pact")
    (ended,) = game.act("umpire", "end_campaign")
    assert ((ended.data.winner, ended.data.reason), overruled.data.reason) == (verdict, None)
