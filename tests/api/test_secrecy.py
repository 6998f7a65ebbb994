"""Two campaigns that differ only in one audience's secrets look the same to everybody else."""

import re
from random import Random
from uuid import UUID

import pytest

from rules.engine.log.codec import codec_for
from rules.registry import installed
from rules.testing.random_play import random_ruling
from tests.support import envoys, playing_umpires
from tests.support.random_play import busy_seats, random_move
from tests.support.remote import Campaign

# With the IDs that a form makes up.
HASHES = re.compile(r"[0-9a-f]{32,}|field-[0-9a-f]{12}|(?<=&quot;)[a-z]+-[0-9a-f]{6}(?=&quot;)")


class Twins:
    def __init__(self, http, ruleset, **setup):
        self.pair = [Campaign(http, ruleset, seats=playing_umpires(ruleset), **setup) for _ in range(2)]
        self.first = self.pair[0]
        self.seats = {name: self.first.seats[name] for name in busy_seats(self.first.seats)}
        self.sent, self.secret_actions = 0, set()

    def send(self, seat, action, *data, dice=((), ())):
        """To both, under one ID: the same data, or one for each."""
        self.sent += 1
        id = str(UUID(int=self.sent))
        return [
            twin.send(seat, action, each, dice=faces, id=id)
            for twin, each, faces in zip(self.pair, (data[0], data[-1]), dice, strict=True)
        ]

    def outsiders(self, side):
        return [
            name
            for name, seat in self.seats.items()
            if seat["side"] != side and (seat["side"] or seat["role"] != "umpire")
        ]

    def assert_alike(self, responses):
        one, other = (
            (response.status_code, HASHES.sub("#", response.text.replace(twin.id, "#")))
            for twin, response in zip(self.pair, responses, strict=True)
        )
        assert one == other

    def assert_hidden_from(self, seat):
        last = self.first.state(seat)["seq"]
        readings = [
            (route, {})
            for route in ("state", "events", "events.csv", "export", "refusals", "disputes", "rulings")
        ]
        readings += [
            (route, {"as_of": last - 1, "history": h})
            for route in ("state", "events")
            for h in ("known", "corrected")
        ]
        readings += [("explain", {"path": key}) for key in self.first.view(seat)]
        for route, query in readings:
            self.assert_alike([twin.get(seat, route, **query) for twin in self.pair])
        for path in ("", "hall", "everything", "audit", "disputes", "status", "report"):
            self.assert_alike([twin.page(seat, path) for twin in self.pair])

    def assert_no_ruling_tells(self, side, secret, random):
        """The other side's umpire previews at random. Then the secret is disputed, and voided."""
        (rival,) = [seat for seat in self.outsiders(side) if self.seats[seat]["role"] == "umpire"]
        for _ in range(15):
            ruling = random_ruling(random, self.first.events(seat=rival))
            self.assert_alike(
                [twin.request("POST", rival, "rulings/preview", json=ruling) for twin in self.pair]
            )
        self.assert_alike(self.send(rival, "issue_ruling", {"reason": "Guess", "void": [secret]}))
        complaints = ({"action": secret, "complaint": word} for word in ("Secret", "Hidden"))
        dispute = self.send(f"{side}-umpire", "raise_dispute", *complaints)[0].json()["id"]
        rulings = ({"reason": word, "void": [secret], "dispute": dispute} for word in ("Secret", "Hidden"))
        assert all(response.is_success for response in self.send("umpire", "issue_ruling", *rulings))

    def assert_no_attempt_tells(self, side):
        """Outsiders try everything that the side may do in either campaign, and get the same answers."""
        insiders = [
            name for name, seat in self.seats.items() if seat["side"] == side and seat["role"] == "staff"
        ]
        attempts = {
            (allowed["type"], str(choice)): choice
            for twin in self.pair
            for insider in insiders
            for allowed in twin.state(insider)["allowed_actions"]
            for choice in allowed["choices"][:3]
        }
        for seat in self.outsiders(side):
            for (action, _), data in attempts.items():
                for part in (f"form/{action}", f"trial/{action}"):
                    self.assert_alike([twin.page(seat, part, {"data": data}) for twin in self.pair])
                self.assert_alike(self.send(seat, action, data))


def has_secrets(ruleset):
    return installed()[ruleset].keeps_secrets


@pytest.mark.parametrize("ruleset", installed())
def test_what_a_side_tried_in_vain_is_hidden(http, wall_clock, ruleset):
    twins, random = Twins(http, ruleset), Random(0)
    for _ in range(20):
        twins.send(*random_move(twins.first, random, twins.seats))
    seat, side = next((name, each["side"]) for name, each in twins.seats.items() if each["role"] == "staff")
    twins.send(seat, "raise_dispute", *({"action": word, "complaint": word} for word in ("one", "other")))
    assert twins.pair[0].read(seat, "refusals") != twins.pair[1].read(seat, "refusals")
    for outsider in twins.outsiders(side):
        twins.assert_hidden_from(outsider)
    if not has_secrets(ruleset):
        assert not any(event.get("sealed") for event in twins.first.events(seat="hall"))


@pytest.mark.parametrize("ruleset", list(filter(has_secrets, installed())))
@pytest.mark.parametrize("seed", range(4))
def test_any_secret_choice_is_hidden(http, wall_clock, ruleset, seed):
    twins, random = Twins(http, ruleset), Random(seed)
    actions = codec_for(installed()[ruleset]).actions.keys()
    for move in range(300):
        seat, action, data = random_move(twins.first, random, twins.seats)
        side = twins.seats[seat]["side"]
        other = data
        if move > 10 * seed and side and action in twins.secret_actions:
            other = random_move(twins.first, random, [seat], avoid=actions - {action})[2]
        if other != data:
            receipts = [response.json() for response in twins.send(seat, action, data, other)]
            if any(
                event["opened"] for event in receipts[0]["events"]
            ):  # It set off the reveal: start afresh.
                twins = Twins(http, ruleset)
                continue
            break
        events = twins.send(seat, action, data)[0].json()["events"]
        if all(event.get("audience") != "everyone" for event in events):
            twins.secret_actions.add(action)
    else:
        pytest.fail("random play never came to a secret choice")
    assert twins.pair[0].view(seat) != twins.pair[1].view(seat)
    twins.assert_no_attempt_tells(side)
    for outsider in twins.outsiders(side):
        twins.assert_hidden_from(outsider)
    twins.assert_no_ruling_tells(side, receipts[0]["id"], random)
    for outsider in twins.outsiders(side):
        twins.assert_hidden_from(outsider)


def test_a_hand_of_air_cards_and_its_size_are_hidden(http, wall_clock):
    twins = Twins(http, "arctic-strike", settings={"flight_roll": "by_staff"})
    twins.send("umpire", "start_clock", {})
    for staff in ("nato-staff", "pact-staff"):
        twins.send(staff, "allocate_fighters", {"hour": 1, "squadrons": {"bodo": 15}})
    twins.send("nato-staff", "roll_flights", {"hour": 1}, dice=([1, 1], [6, 6]))
    assert [len(twin.view()["sides"]["nato"]["aircraft"]) for twin in twins.pair] == [2, 12]
    twins.assert_no_attempt_tells("nato")
    twins.send("umpire", "ring_bell", {"hour": 1})
    for outsider in twins.outsiders("nato"):
        twins.assert_hidden_from(outsider)


@pytest.mark.parametrize(
    ("heard", "outsiders"),
    [
        (([], ["pikes"]), ("guards", "crown-staff", "crown-umpire", "league-umpire", "raiders", "hall")),
        ((["crown", "league"], ["guards"]), ("raiders", "clans-umpire", "hall")),
    ],
)
def test_a_secret_of_some_sides_and_seats_is_hidden_and_so_is_who_they_are(
    http, wall_clock, monkeypatch, heard, outsiders
):
    monkeypatch.setitem(installed(), "envoys", envoys.RULESET)
    twins = Twins(http, "envoys")
    twins.send("umpire", "start_clock", {})
    said = twins.send("lancers", "pledge", *({"to": to, "coins": 3 + len(to)} for to in heard))[0].json()[
        "id"
    ]
    twins.send("umpire", "ring_bell", {"hour": 1})
    rulings = ({"reason": "Misheard", "amend": {said: {"coins": coins}}} for coins in (8, 9))
    assert all(response.is_success for response in twins.send("umpire", "issue_ruling", *rulings))
    assert [twin.view("lancers")["tallies"] for twin in twins.pair] == [{"lancers": 8}, {"lancers": 9}]
    for outsider in outsiders:
        twins.assert_hidden_from(outsider)
    if "crown-umpire" in outsiders:
        twins.assert_alike([twin.page("crown-umpire", "audit?for=lancers") for twin in twins.pair])
        twins.assert_alike([twin.page("crown-umpire", "everything?for=lancers") for twin in twins.pair])
        assert "A pledge of 8" in twins.first.page("umpire", "everything?for=lancers").text
