import io
import json
from random import Random

import pytest

from rules.engine.log import export
from rules.engine.log.chain import GENESIS, Entry, digest_of, link, sign
from rules.engine.log.findings import Unsound
from rules.engine.log.verification import Verifier
from rules.registry import installed
from rules.seats import SYSTEM
from rules.testing.game import SIGNING_KEY
from tests.support import envoys
from tests.support.arctic import allocate, contest, fight, order
from tests.support.memory import Game


@pytest.fixture(scope="module")
def played():
    game = Game().start()
    allocate(game, "nato", bodo=2)
    contest(game, "bodo", 1, 3)
    order(game, "shell_base", attacks=5)
    game.act("umpire", "issue_ruling", reason="Cocked dice", reroll=[game.last_action])
    order(game, "roll_command", dice=[1, 2])
    fight(game)
    game.act("umpire", "end_campaign")
    return game


def exported(log, eyes=SYSTEM, key=SIGNING_KEY):
    return list(export.lines(log, eyes, sign(key, "campaign", log[-1].seq, log[-1].hash)))


def verify(lines, *saved):
    return Verifier(lambda: lines, io.BytesIO(), saved).verify()


def rewritten(log, type, change):
    """As an operator with the server's key could: one event changed, and every hash made to fit."""
    target, previous, new = next(e.seq for e in log if json.loads(e.body)["type"] == type), GENESIS, []
    for seq, audience, body, _ in log:
        if seq == target:
            change(parts := json.loads(body))
            body = json.dumps(parts, separators=(",", ":"))
        previous = link(previous, seq, audience == "everyone", digest_of(body))
        new.append(Entry(seq, audience, body, previous))
    return target, exported(new)


def test_a_sound_export_passes_from_every_seat(played):
    found = verify(exported(played.log))
    assert (found.secrets_opened, found.corrections, found.entered_rolls) == (2, 1, 1)
    assert (found.server_rolls, found.draws) == (4, 2)  # Two for flights, the blast and its reroll.
    for seat in played.campaign.seats.values():
        assert verify(exported(played.log[:-1], seat)).secrets_opened == 2


def test_a_secret_that_a_ruling_set_is_checked_like_any_other():
    game = Game().start()
    allocate(game, "pact", bodo=2)
    game.act(
        "umpire",
        "issue_ruling",
        reason="Typo",
        amend={(action := game.last_action): {"squadrons": {"bodo": 15}}},
    )
    allocate(game, "nato", bodo=1)
    game.act("nato-staff", "raise_dispute", action=action, complaint="Who changed it?")
    found = verify(exported(game.log, game.campaign.seats["nato-staff"]))
    assert (found.secrets_opened, found.secrets_set_by_ruling) == (2, 1)
    with pytest.raises(Unsound, match="no entry sealed"):
        verify(rewritten(game.log, "allocations_revealed", lambda event: event["opened"].pop())[1])


def test_nothing_is_face_down_after_the_end(played):
    with pytest.raises(Unsound, match=r"^Entry 3: it is face down"):
        verify(exported(played.log, played.campaign.seats["hall"]))


def changed(line):
    return {**line, "body": line["body"].replace('"text":"', '"text":"x')}


def face_down(line):
    return {"seq": line["seq"], "sealed": True, "digest": line["digest"], "hash": line["hash"]}


@pytest.mark.parametrize(
    "tamper",
    [
        lambda line, rest: [changed(line), *rest],
        lambda line, rest: [{**changed(line), "digest": digest_of(changed(line)["body"])}, *rest],
        lambda line, rest: [{**line, "hash": "0" * 64}, *rest],
        lambda line, rest: [{**line, "text": "A different story"}, *rest],
        lambda line, rest: rest,
        lambda line, rest: [rest[0], line, *rest[1:]] if len(rest) > 1 else [],
        lambda line, rest: [changed(line), line, *rest],
        lambda line, rest: [],
        lambda line, rest: rest[-1:],
        lambda line, rest: [face_down(line), *rest] if '"everyone"' in line["body"][-2000:] else [],
    ],
)
def test_any_tampering_is_named_at_its_place(played, tamper):
    lines = [json.loads(line) for line in exported(played.log)]
    for index in range(1, len(played.log)):
        with pytest.raises(Unsound, match=f"^Entry {index + 1}:"):
            verify([json.dumps(line) for line in (*lines[:index], *tamper(lines[index], lines[index + 1 :]))])


@pytest.mark.parametrize(
    ("type", "change", "told"),
    [
        (
            "allocations_revealed",
            lambda e: e["data"]["sides"]["pact"]["squadrons"].update(bodo=9),
            "not show",
        ),
        ("allocations_revealed", lambda e: e["opened"][0].update(seq=3), "not what entry 3 sealed"),
        ("allocations_revealed", lambda e: e.pop("opened"), "no entry sealed"),
        ("base_shelled", lambda e: e["dice"][0].update(faces=[6] * 5), "not what the seed gives"),
        (
            "base_shelled",
            lambda e: e["dice"][0].update(label=e["dice"][0]["label"][:-1] + "7"),
            "out of turn",
        ),
        ("flights_drawn", lambda e: e["draws"][0]["cards"].reverse(), "not what the seed gives"),
        ("campaign_ended", lambda e: e["data"].update(seed="00" * 32), "not the dice seed"),
        ("lori_spent", lambda e: e["data"].update(battlegroup="nobody"), "cannot be replayed"),
        ("lori_spent", lambda e: e.update(type="made_up"), "not an event"),
    ],
)
def test_a_server_that_cheats_and_signs_it_is_still_found_out(played, type, change, told):
    seq, lines = rewritten(played.log, type, change)
    with pytest.raises(Unsound, match=f"^Entry {seq}:.*{told}"):
        verify(lines)


def test_a_log_rewritten_with_the_servers_key_fails_against_a_saved_checkpoint(played):
    last = played.log[-2]
    saved = sign(SIGNING_KEY, "campaign", last.seq, last.hash)
    _, lines = rewritten(played.log, "combat_reported", lambda e: e.update(text="Nothing happened."))
    assert verify(lines) == verify(exported(played.log), saved)
    with pytest.raises(Unsound, match=f"^Entry {last.seq}: .*rewritten"):
        verify(lines, saved)
    with pytest.raises(Unsound, match=r"^Entry 6: it is missing.*save it again"):
        verify(exported(played.log[:5]), saved)
    with pytest.raises(Unsound, match="not signed"):
        verify(exported(played.log, key=bytes(32)))


def test_no_damage_to_a_signed_body_crashes_it(played):
    random = Random(1)

    def damage(node):
        key = random.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if isinstance(node[key], dict | list) and node[key] and random.random() < 0.8:
            damage(node[key])
        else:
            node[key] = random.choice([None, -1, 10**12, "", "x", [], {}, [1], {"0": None}])

    verdicts = set()
    for _ in range(300):
        try:
            verify(rewritten(played.log, random.choice(played.events()).type, damage)[1])
        except Unsound as fault:
            verdicts.add(str(fault).split()[0])
    assert verdicts == {"Entry"}


def test_a_key_that_is_given_twice_is_unsound(played):
    lines = exported(played.log)
    with pytest.raises(Unsound, match="Entry 2: 'seq' is given twice"):
        verify([lines[0], lines[1].replace("{", '{"seq":7,', 1), *lines[2:]])
    first, (seq, audience, body, _) = played.log[:2]
    body = body.replace('"hour":1,', '"hour":9,"hour":1,', 1)
    with pytest.raises(Unsound, match=r"Entry 2: 'data\.hour' is given twice"):
        verify(exported([first, Entry(seq, audience, body, link(first.hash, seq, True, digest_of(body)))]))


def test_allies_cannot_be_told_different_corrections(monkeypatch):
    monkeypatch.setitem(installed(), "envoys", envoys.RULESET)
    game = Game("envoys").start()
    game.act("pikes", "pledge", to=["clans", "crown"], coins=5)
    game.act("umpire", "issue_ruling", reason="Six", amend={game.last_action: {"coins": 6}})
    assert verify(exported(game.log)).corrections == 1

    def change(body):
        body["data"]["replacements"][0]["events"]["0"]["data"]["coins"] = 7

    with pytest.raises(Unsound, match="Entry 6: it corrects an action otherwise than entry 5"):
        verify(rewritten(game.log, "history_corrected", change)[1])
