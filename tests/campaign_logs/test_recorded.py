import io
import json
from pathlib import Path

import pytest

from rules.verification import Verifier
from tests.campaign_logs.record import read_log, views_at

pytestmark = pytest.mark.parametrize(
    "file", sorted(Path(__file__).parent.glob("*.jsonl")), ids=lambda f: f.stem
)


def test_each_seat_sees_what_it_saw(file):
    ruleset, entries = read_log(file)
    for moment in json.loads(file.with_suffix(".views.json").read_text()):
        views = views_at(ruleset, entries, moment["seq"])
        for seat in moment["seats"]:
            assert views[seat] == moment["view"]


def test_the_campaign_used_every_rule(file):
    ruleset, entries = read_log(file)
    cited = {rule for entry in entries for rule in json.loads(entry.body).get("rules", ())}
    assert cited == {rule.id for rule in ruleset.rules}


def test_it_verifies(file):
    found = Verifier(file.read_text().splitlines, io.BytesIO()).verify()
    assert (found.ended, found.face_down) == (True, 0)
