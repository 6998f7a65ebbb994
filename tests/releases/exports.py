"""A release's exports: between them they have every type of event, each beside what its seats saw."""

import io
import json
from contextlib import suppress

import pytest

from rules.engine.log import export
from rules.engine.log.chain import Entry, sign
from rules.engine.log.codec import codec_for
from rules.engine.log.findings import Unsound
from rules.engine.log.replay import replay
from rules.engine.log.verification import Verifier
from rules.engine.play.views import view_state
from rules.registry import installed
from rules.seats import SYSTEM
from rules.testing.game import SIGNING_KEY
from tests.releases.fixtures import read_text, write_json, write_text
from tests.support import CHECKOUT
from tests.support.memory import Game


def exports_of(release):
    return sorted((release / "exports").glob("*.jsonl*"))


def views_beside(file):
    return file.with_name(file.name.replace(".jsonl", ".views.json"))


def read_log(text):
    lines = [json.loads(line) for line in text.splitlines()[:-1]]
    entries = [
        Entry(each["seq"], json.loads(each["body"])["audience"], each["body"], each["hash"]) for each in lines
    ]
    return installed()[json.loads(entries[0].body)["data"]["ruleset"]], entries


def views_at(ruleset, entries, seq):
    state = replay(ruleset, entries[:seq])
    return {
        name: view_state(ruleset, state, seat, ended=state.ended).model_dump(
            mode="json", include={"clock", "game"}
        )
        for name, seat in state.seats.items()
    }


def event_types(ruleset, entries):
    """Logged, or carried by a correction. An event of the engine's counts once for all rulesets."""
    bodies = [json.loads(entry.body) for entry in entries]
    shares = [body["data"] for body in bodies if body["type"] == "history_corrected"]
    parts = [part for share in shares for part in share["replacements"]]
    bodies += [carried for part in parts for carried in part["events"].values() if carried]
    found = {_owned(ruleset, body["type"]) for body in bodies}
    return found | {_owned(ruleset, body["input"]["type"]) + " input" for body in bodies if "input" in body}


def every_event_type():
    codecs = {ruleset: codec_for(ruleset) for ruleset in installed().values()}
    return {_owned(ruleset, event.tag) for ruleset, codec in codecs.items() for event in codec.events}


def record(release, more):
    """As few as will do, from the campaigns that the rules' tests play and the texts of `more` exports."""
    wanted, logs = every_event_type(), [*more, *_played_by_the_tests()]
    has = {text: event_types(*read_log(text)) for text in logs}
    if missing := wanted.difference(*has.values()):
        raise SystemExit(f"No test of the rules plays these: {', '.join(sorted(missing))}.")
    left = (
        set()
        .union(*has.values())
        .difference(*(event_types(*read_log(read_text(file))) for file in exports_of(release)))
    )
    while left:
        text = max(has, key=lambda text: len(has[text] & left) / (100_000 + len(text)))
        left -= has[text]
        ruleset, entries = read_log(text)
        file = release / "exports" / f"{ruleset.name}-{len(exports_of(release)) + 1:02}.jsonl.gz"
        write_text(file, text)
        write_json(views_beside(file), list(_moments(ruleset, entries)))
    return sorted(wanted)


def _owned(ruleset, tag):
    return (
        f"{ruleset.name} {tag}"
        if any(each.tag == tag for each in (*ruleset.events, *ruleset.actions))
        else tag
    )


def _moments(ruleset, entries):
    actions = [json.loads(entry.body)["action"] for entry in entries]
    ends = sorted({action: seq for seq, action in enumerate(actions, start=1)}.values())
    for seq in sorted({1, *ends[:: -max(1, len(ends) // 12)]}):
        alike = {}
        for seat, view in views_at(ruleset, entries, seq).items():
            alike.setdefault(json.dumps(view), []).append(seat)
        yield from ({"seq": seq, "seats": seats, "view": json.loads(view)} for view, seats in alike.items())


def _played_by_the_tests():
    games, begin = [], Game.__init__
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            Game,
            "__init__",
            lambda game, *ruleset, **setup: (begin(game, *ruleset, **setup), games.append(game))[0],
        )
        if pytest.main(["-q", str(CHECKOUT / "tests" / "rules"), "-k", "not random_play"]):
            raise SystemExit("The rules' tests fail.")
    for game in games:
        last = game.log[-1]
        text = "".join(export.lines(game.log, SYSTEM, sign(SIGNING_KEY, "campaign", last.seq, last.hash)))
        with suppress(Unsound):  # Some tests forge a log, or set a position up by hand.
            Verifier(text.splitlines, io.BytesIO()).verify()
            if replay(game.ruleset, game.log) == game.campaign:
                yield text
