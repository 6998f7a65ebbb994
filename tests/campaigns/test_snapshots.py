from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns import entries, models, snapshots, states
from rules.engine.log.replay import replay
from rules.registry import installed
from tests.support.arctic import fight
from tests.support.random_play import busy_seats, random_move
from tests.support.remote import Campaign


def stored(campaign):
    return models.Campaign.objects.get(pk=campaign.id)


def full_replay(row, seq):
    return replay(row.ruleset, entries.between(row, 1, seq))


@pytest.mark.slow
@pytest.mark.parametrize("ruleset", installed())
@settings(max_examples=8)
@given(seed=st.integers(), every=st.integers(1, 30))
def test_any_cache_or_snapshot_plus_the_rest_equals_a_full_replay(http, monkeypatch, ruleset, seed, every):
    monkeypatch.setattr(snapshots, "EVERY", every)
    campaign, random = Campaign(http, ruleset), Random(seed)
    for _ in range(30):
        campaign.act(*random_move(campaign, random, busy_seats(campaign.seats)))
        row = stored(campaign)
        if random.random() < 0.3:
            snapshots.forget()
        if random.random() < 0.2:
            row.snapshots.filter(seq__gte=random.randint(1, row.seq)).delete()
        for seq in (row.seq, random.randint(1, row.seq)):
            assert states.state_at(row, seq) == full_replay(row, seq)


@pytest.mark.parametrize("damage", [{"hash": "0" * 64}, {"fingerprint": "older code"}, {"state": "{"}])
def test_a_snapshot_that_does_not_fit_is_ignored(campaign, damage):
    fight(campaign.start(), hours=25)
    row = stored(campaign)
    (snapshot,) = row.snapshots.all()
    poisoned = snapshot.state.replace('"squadrons":15', '"squadrons":1')
    assert poisoned != snapshot.state
    row.snapshots.update(**{"state": poisoned} | damage)
    snapshots.forget()
    assert states.state_at(row, row.seq) == full_replay(row, row.seq)


def test_a_read_in_a_fresh_process_replays_only_the_tail(campaign, monkeypatch):
    fight(campaign.start(), hours=60)
    row, read = stored(campaign), []
    rows = entries.rows
    monkeypatch.setattr(entries, "rows", lambda *span: (read.append(e) or e for e in rows(*span)))
    for seq in (row.seq, 250):
        snapshots.forget()
        read.clear()
        assert states.state_at(row, seq).seq == seq
        assert len(read) <= snapshots.EVERY < row.seq / 3
    assert read


def test_changing_a_state_does_not_reach_other_readers(campaign):
    row = stored(campaign)
    states.state_at(row, row.seq).game.sides["nato"].squadrons = 0
    assert states.state_at(row, row.seq).game.sides["nato"].squadrons == 15


@pytest.mark.parametrize("changed", ["rules/engine/log/deep.py", "rules.arctic_strike/air/deep.py"])
def test_the_fingerprint_covers_sub_folders(campaign, tmp_path, monkeypatch, changed):
    monkeypatch.setattr(snapshots, "files", lambda package: tmp_path / package)
    (source := tmp_path / changed).parent.mkdir(parents=True)
    found = set()
    for text in ("LORIS = 3", "LORIS = 4"):
        source.write_text(text)
        found.add(snapshots.fingerprint.__wrapped__(stored(campaign).ruleset))
    assert len(found) == 2
