"""Random play with random rulings, in every ruleset."""

import io
from collections import Counter
from random import Random

import pytest

from campaigns import entries, models, snapshots, states
from rules.engine.corrections.replacements import is_correction, overlay_of
from rules.engine.log.replay import replay
from rules.engine.log.verification import Verifier
from rules.registry import installed
from rules.testing.random_play import random_ruling
from tests.support.random_play import busy_seats, random_move
from tests.support.remote import Campaign


def umpires_view(campaign):
    moment = campaign.moment()
    return moment.log.ruleset.view(moment.campaign.game, moment.campaign.seats["umpire"])


def check_against_full_replay(row, log, random):
    assert list(row.ruleset.check(states.state_at(row, row.seq).game)) == []
    for seq in (row.seq, random.randint(1, row.seq)):
        assert states.state_at(row, seq) == replay(row.ruleset, log[:seq])
        overlay = overlay_of(row.ruleset, [entry for entry in log if is_correction(entry.body)])
        assert states.state_at(row, seq, row.seq) == replay(row.ruleset, log[:seq], overlay=overlay)


@pytest.mark.slow
@pytest.mark.parametrize("ruleset", installed())
@pytest.mark.parametrize("seed", range(4))
def test_the_record_stays_sound(http, monkeypatch, ruleset, seed):
    monkeypatch.setattr(snapshots, "EVERY", 3 + 5 * seed)
    campaign, random = Campaign(http, ruleset, dice_seed=str(seed)), Random(seed)
    log, events, outcomes = [], [], Counter()
    for attempt in range(120):
        # With few seats, most random actions are the engine's own, which no ruling may touch.
        if attempt >= 40 and outcomes[201] > 5:
            break
        for _ in range(3):
            campaign.act(*random_move(campaign, random, busy_seats(campaign.seats)))
        events += campaign.read("umpire", "events", after=len(events))["events"]
        ruling, before = random_ruling(random, events), umpires_view(campaign)
        preview = campaign.request("POST", "umpire", "rulings/preview", json=ruling)
        response = campaign.send("umpire", "issue_ruling", ruling, preview=preview.json().get("digest"))
        outcomes[response.status_code] += 1
        if not preview.json().get("provisional"):
            assert response.is_success == (preview.is_success and not preview.json()["broken"])
        set_off = response.is_success and len({event["action"] for event in response.json()["events"]}) > 1
        if response.is_success and not set_off and random.random() < 0.3:
            campaign.act("umpire", "issue_ruling", reason="Undo", overturn=response.json()["id"])
            assert umpires_view(campaign) == before
        if random.random() < 0.3:
            snapshots.forget()
        row, earlier = models.Campaign.objects.get(pk=campaign.id), log
        log = list(entries.between(row, 1, row.seq))
        assert log[: len(earlier)] == earlier
        check_against_full_replay(row, log, random)
    assert outcomes[201] > 5
    assert outcomes.keys() <= {201, 400, 403, 422}
    campaign.act("umpire", "end_campaign")
    lines = campaign.get("umpire", "export").text.splitlines()
    assert Verifier(lambda: lines, io.BytesIO()).verify().corrections > 0
