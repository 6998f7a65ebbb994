"""A ruling is worked out with no lock held."""

from django.db import connection

from rules.engine.corrections.rework import Rework
from rules.engine.corrections.rulings import IssueRuling
from tests.support import at_once
from tests.support.arctic import NORD, TROMSO, fight, group, order


def test_it_finishes_though_play_never_pauses_and_leaves_little_for_the_lock(campaign, monkeypatch):
    loss = order(campaign.start(), "report_losses", vehicles=2)["id"]
    fight(campaign, hours=10)
    locked, revisit, ahead = [], Rework.revisit, IssueRuling.work_ahead

    def others_play():
        for _ in range(25):
            order(campaign, "roll_command", TROMSO)

    def overtaken(*arguments):
        ahead(*arguments)
        at_once(others_play)

    monkeypatch.setattr(IssueRuling, "work_ahead", overtaken)
    monkeypatch.setattr(
        Rework, "revisit", lambda *of: (locked.append(connection.in_atomic_block), revisit(*of))
    )
    campaign.act("umpire", "issue_ruling", reason="It never happened", void=[loss])
    assert (group(campaign, NORD)["losses"]["vehicles"], sum(locked)) == (0, 25)
    assert len(locked) > 200


def test_with_its_preview_it_is_still_worked_out_once(campaign, monkeypatch):
    orders = {"void": [order(campaign.start(), "report_losses", vehicles=2)["id"]]}
    fight(campaign, hours=2)
    digest = campaign.request("POST", "umpire", "rulings/preview", json=orders).json()["digest"]
    seen, revisit = [], Rework.revisit
    monkeypatch.setattr(
        Rework, "revisit", lambda self, played: (seen.append(played.id), revisit(self, played))
    )
    campaign.act("umpire", "issue_ruling", orders, reason="It never happened", preview=digest)
    assert len(seen) == len(set(seen)) > 4
