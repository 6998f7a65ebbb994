from dataclasses import replace
from hashlib import sha256

import pytest

from rules.engine.log.chain import BrokenChain, Entry, digest_of, link
from rules.engine.log.codec import codec_for
from rules.engine.log.replay import replay
from rules.ruleset import Event
from tests.support.arctic import contest, fight


@pytest.fixture
def played(game):
    contest(game, "bodo", 1, 3)
    fight(game)
    return game


def test_the_chain_follows_the_documented_method(played):
    previous = "0" * 64
    for seq, entry in enumerate(played.log, start=1):
        kind = "public" if entry.audience == "everyone" else "secret"
        previous = sha256(
            f"{previous}:{seq}:{kind}:{sha256(entry.body.encode()).hexdigest()}".encode()
        ).hexdigest()
        assert (entry.seq, entry.hash) == (seq, previous)


def test_replay_neither_rolls_nor_decides(played, monkeypatch):
    monkeypatch.delattr("rules.dice.derive_faces")
    monkeypatch.delattr("rules.dice.derive_order")
    monkeypatch.delattr("rules.arctic_strike.air_superiority.superiority")
    assert replay(played.ruleset, played.log) == played.campaign


@pytest.mark.parametrize(
    "alter",
    [
        lambda entry: [entry._replace(body=entry.body.replace('"bodo":1', '"bodo":2'))],
        lambda entry: [entry._replace(audience="everyone")],
        lambda entry: [],
    ],
)
def test_replay_stops_at_an_altered_entry(played, alter):
    with pytest.raises(BrokenChain, match="Entry 3"):
        replay(played.ruleset, [*played.log[:2], *alter(played.log[2]), *played.log[3:]])


class SquadronArrived(Event):
    tag = "squadrons_arrived"

    def upcast(self):
        return SquadronsArrived(number=1)


class SquadronsArrived(Event):
    tag = "squadrons_arrived"
    version = 2
    number: int

    def evolve(self, state):
        state.sides["nato"].squadrons += self.number


def test_an_old_version_of_an_event_is_upcast_on_read(game, request):
    ruleset = replace(game.ruleset, topics=(*game.ruleset.topics, request.module))
    envelope = '"action":"a","recorded_at":"2026-05-09T10:00:00Z","audience":"everyone","hour":1,"text":""'
    for version, data in ((1, "{}"), (2, '{"number":10}')):
        body = f'{{"type":"squadrons_arrived","version":{version},"data":{data},{envelope}}}'
        seq = len(game.log) + 1
        game.log.append(Entry(seq, "everyone", body, link(game.log[-1].hash, seq, True, digest_of(body))))
    assert replay(ruleset, game.log).game.sides["nato"].squadrons == 15 + 1 + 10
    shown = codec_for(ruleset).read_event(game.log[-2])
    assert (shown.version, shown.data) == (2, SquadronsArrived(number=1))
