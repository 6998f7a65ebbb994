from tests.support.arctic import NORD, group


def test_a_ruling_sets_each_value_after_a_dispute_is_withdrawn(game):
    game.act("umpire", "raise_dispute", action="setup", complaint="The roster is wrong")
    game.act("umpire", "withdraw_dispute", dispute=game.last_action)
    values = {
        "set_loris": {"loris": 1},
        "set_cv": {"cv": 5},
        "set_losses": {"kind": "vehicles", "lost": 2},
        "set_table": {"table": "bjerkvik"},
    }
    adjust = [{"type": tag, "data": {"battlegroup": NORD, **data}} for tag, data in values.items()]
    adjust.append({"type": "set_squadrons", "data": {"side": "pact", "squadrons": 9}})
    game.act("umpire", "issue_ruling", reason="As on the table", adjust=adjust)
    nord = group(game)
    assert (nord["loris"], nord["cv"], nord["units_lost"], nord["table"]) == (1, 5, 2, "bjerkvik")
    assert game.view()["sides"]["pact"]["fighter_squadrons"] == 9
    assert game.campaign.disputes == {}
