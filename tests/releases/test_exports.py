"""Each release's exports verify, mean what they meant, and can be ruled on."""

import io
import json

import pytest

from rules.engine.log.verification import Verifier
from rules.refusals import Refused
from tests.releases.exports import event_types, exports_of, read_log, views_at, views_beside
from tests.releases.fixtures import RELEASES, lost, read_json, read_text
from tests.support.forgery import proved
from tests.support.memory import Game

every_export = pytest.mark.parametrize(
    "file",
    [file for release in RELEASES for file in exports_of(release)],
    ids=lambda file: f"{file.parents[1].name}-{file.name.partition('.')[0]}",
)


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_they_have_every_type_of_event_and_cite_every_rule(release):
    logs = [read_log(read_text(file)) for file in exports_of(release)]
    assert set(read_json(release / "release.json")["events"]) <= set().union(
        *(event_types(*log) for log in logs)
    )
    cited = {
        rule for _, entries in logs for entry in entries for rule in json.loads(entry.body).get("rules", ())
    }
    released = {name.split()[1] for name in read_json(release / "names.json")["rules"]}
    assert released - {erratum.id for ruleset, _ in logs for erratum in ruleset.errata} <= cited


@every_export
def test_each_seat_sees_what_it_saw(file):
    ruleset, entries = read_log(read_text(file))
    for moment in read_json(views_beside(file)):
        views = views_at(ruleset, entries, moment["seq"])
        for seat in moment["seats"]:
            assert lost(moment["view"], views[seat], f"{seat} at {moment['seq']}") == []


@every_export
def test_it_verifies(file):
    lines = read_text(file).splitlines()
    found = Verifier(lambda: lines, io.BytesIO()).verify()
    assert (found.entries, found.face_down) == (len(lines) - 1, 0)


@every_export
def test_a_ruling_decides_all_its_play_again(file):
    """Voiding the first action reads every later input. It is refused by name, or can be overturned."""
    ruleset, entries = read_log(read_text(file))
    game = Game.resumed(ruleset, [entry for entry in entries if '"type":"campaign_ended"' not in entry.body])
    before = game.view()
    for action in [event.action for event in game.events() if event.input]:
        try:
            game.act("umpire", "issue_ruling", reason="It never happened", void=[action])
        except Refused as refused:
            if refused.code in ("not_correctable", "already_voided"):
                continue
            code = refused.code
        else:
            game.act("umpire", "issue_ruling", reason="It did", overturn=game.last_action)
            code = None
        assert (code in (None, "breaks_invariant"), game.view()) == (True, before)
        break


@every_export
def test_the_rules_give_its_outcomes(file):
    lines = read_text(file).splitlines()
    assert proved(lines).checked_to == len(lines) - 1
