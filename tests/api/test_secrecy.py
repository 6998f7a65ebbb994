"""Two campaigns that differ only in one audience's secrets look the same to everybody else."""

import re
from random import Random
from uuid import UUID

import pytest

from rules.bots import choices
from rules.dice import TRIAL_SEED, Dice
from rules.engine.play.decisions import decide
from rules.engine.play.offers import offers
from rules.registry import installed
from rules.testing.random_play import random_ruling, vary
from tests.support import envoys, playing_umpires
from tests.support.arctic import NORD, RIFLES, TROMSO, small_decks
from tests.support.random_play import busy_seats, random_move
from tests.support.remote import Campaign

pytestmark = pytest.mark.slow

# With the IDs that a form makes up. Three patterns are far quicker than one with three branches.
HASHES = (r"field-[0-9a-f]{12}", r"&quot;[a-z]+-[0-9a-f]{6}(?=&quot;)", r"[0-9a-f](?<!\w.)[0-9a-f]{31,}")


def unhashed(text):
    for pattern in HASHES:
        text = re.sub(pattern, "#", text)
    return text


class Twins:
    def __init__(self, http, ruleset, **setup):
        self.pair = [Campaign(http, ruleset, seats=playing_umpires(ruleset), **setup) for _ in range(2)]
        self.first = self.pair[0]
        self.seats = {name: self.first.seats[name] for name in busy_seats(self.first.seats)}
        self.sent = 0

    def send(self, seat, action, *data, dice=((), ())):
        """To both, under one ID: the same data, or one for each."""
        self.sent += 1
        id = str(UUID(int=self.sent))
        return [
            twin.send(seat, action, each, dice=faces, id=id)
            for twin, each, faces in zip(self.pair, (data[0], data[-1]), dice, strict=True)
        ]

    def outsiders(self, side):
        friends = [side, *self.first.view().get("sides", {}).get(side, {}).get("allies", ())]
        return [
            name
            for name, seat in self.seats.items()
            if seat["side"] not in friends and (seat["side"] or seat["role"] != "umpire")
        ]

    def assert_alike(self, responses):
        one, other = (r.text.replace(twin.id, "#") for twin, r in zip(self.pair, responses, strict=True))
        assert responses[0].status_code == responses[1].status_code
        assert one == other or unhashed(one) == unhashed(other)

    def assert_hidden_from(self, seat):
        last = self.first.state(seat)["seq"]
        readings = [
            (route, {})
            for route in (
                "state",
                "events",
                "events.csv",
                "export",
                "refusals",
                "disputes",
                "rulings",
                "messages",
                "results",
            )
        ]
        readings += [
            (route, {"as_of": last - 1, "history": h})
            for route in ("state", "events")
            for h in ("known", "corrected")
        ]
        readings += [("explain", {"path": key}) for key in self.first.view(seat)]
        for route, query in readings:
            self.assert_alike([twin.get(seat, route, **query) for twin in self.pair])
        for path in (
            "",
            "hall",
            "everything",
            "audit",
            "disputes",
            "status",
            "report",
            "messages",
            "handout",
            "fairness",
        ):
            self.assert_alike([twin.page(seat, path) for twin in self.pair])

    def assert_kept(self, seat, secret, random):
        """The seat has just taken this action in two ways."""
        side = self.seats[seat]["side"]
        assert self.pair[0].view(seat) != self.pair[1].view(seat)
        self.assert_no_attempt_tells(side)
        for outsider in self.outsiders(side):
            self.assert_hidden_from(outsider)
        self.assert_no_ruling_tells(side, secret, random)
        for outsider in self.outsiders(side):
            self.assert_hidden_from(outsider)

    def assert_no_ruling_tells(self, side, secret, random):
        """The other side's umpire previews at random. Then the secret is disputed, and voided."""
        rival = next(seat for seat in self.outsiders(side) if self.seats[seat]["role"] == "umpire")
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


def secret_choice(campaign, random):
    """A seat with a side, an action that it can take face down, and two ways to take it."""
    moment = campaign.moment()
    seats = [seat for seat in map(moment.campaign.seats.get, busy_seats(campaign.seats)) if seat.side]
    seat, kinds = random.choice(seats), moment.log.ruleset.actions
    for kind in random.sample(kinds, len(kinds)):
        if found := offers(moment, seat, kind):
            picks = random.choices(found, k=2)
            one, other = (vary(random, kind.editable, pick.data) for pick in picks)
            outcomes = decide(moment, picks[0].action, seat, Dice(TRIAL_SEED, moment.campaign.ledger))
            if one != other and all(each.event.audience() != "everyone" for each in outcomes):
                return seat.name, kind.tag, one, other
    return None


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
    for move in range(300):
        if move > 10 * seed and (choice := secret_choice(twins.first, random)):
            receipts = [response.json() for response in twins.send(*choice)]
            if not any(event["opened"] for event in receipts[0]["events"]):
                break
            twins = Twins(http, ruleset)  # It set off the reveal.
        twins.send(*random_move(twins.first, random, twins.seats))
    else:
        pytest.fail("random play never came to a secret choice")
    twins.assert_kept(choice[0], receipts[0]["id"], random)


def test_who_is_given_an_air_card_is_hidden(http, wall_clock):
    twins = Twins(http, "arctic-strike", sides=small_decks())
    twins.send("umpire", "start_clock", {})
    for staff in ("nato-staff", "pact-staff"):
        twins.send(staff, "allocate_fighters", {"hour": 1, "squadrons": {"bodo": 15}})
    offered = choices(twins.first, "nato-staff", "assign_air_card", card="nato-close")
    given = twins.send("nato-staff", "assign_air_card", *offered[:2])[0].json()["id"]
    twins.assert_kept("nato-staff", given, Random(0))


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
        assert "A pledge of 8" in twins.first.page("umpire", "audit?for=lancers").text


@pytest.mark.parametrize(
    ("ruleset", "own", "others", "outsiders"),
    [
        ("arctic-strike", NORD, ("nato-staff", RIFLES), (TROMSO, "nato-umpire", "pact-staff", "hall")),
        ("north-german-plain", "nato-staff", ("umpires", "umpire"), ("nato-umpire", "pact-staff", "hall")),
    ],
)
def test_the_desks_secrets_are_hidden_from_a_seats_own_side_too(
    http, wall_clock, ruleset, own, others, outsiders
):
    twins, words = Twins(http, ruleset), ("Secret", "Quite another secret")

    def send(seat, action, same=None, **differing):
        data = ({**(same or {}), **{key: each[n] for key, each in differing.items()}} for n in (0, 1))
        receipts = [response.json() for response in twins.send(seat, action, *data)]
        assert [receipt["status"] for receipt in receipts] == ["accepted"] * 2
        return receipts[0]["id"]

    to = [[name] for name in others]
    send("umpire", "start_clock")
    send("umpire", "hide_score", {"hidden": True})
    send("umpire", "give_briefing", to=(own, others[0]), text=words)
    send("umpire", "call_for_orders", {"call": "dawn", "title": "Dawn", "from": ["everyone"]})
    send("umpire", "add_objective", {"id": "bridge"}, name=words, points=(1, 50), holder=("nato", "pact"))
    award = send("umpire", "award_points", side=("nato", "pact"), points=(1, 20), reason=words)
    orders = send(own, "submit_orders", {"call": "dawn"}, text=words)
    send("umpire", "answer_orders", {"call": "dawn", "seat": own}, text=words)
    send(own, "roll_dice", {"private": True}, roll=("d6", "9d20"), purpose=words)
    send(own, "roll_dice", {"roll": "2d6"})
    message = send(own, "send_message", to=to, text=words)
    send("umpire", "change_settings", {"settings": {"messages_via_umpire": True}})
    carried = send(own, "send_message", {"to": [others[0]], "after_seconds": 60}, text=words)
    send("umpire", "route_message", {"message": carried, "after_seconds": 0}, lost=(True, False))
    twins.send(own, "send_message", *({"to": ["nobody"], "text": word} for word in words))
    amendments = [{message: {"text": word * 2}, orders: {"text": word * 3}} for word in words]
    send("umpire", "issue_ruling", reason=words, amend=amendments, void=([award], []))
    assert twins.pair[0].read(own, "messages") != twins.pair[1].read(own, "messages")
    for outsider in outsiders:
        twins.assert_hidden_from(outsider)
    for path in ("desk", f"messages?for={own}", f"?for={own}"):
        twins.assert_alike([twin.page("nato-umpire", path) for twin in twins.pair])
    send("umpire", "end_campaign")
    assert "SecretSecret" in [each["text"] for each in twins.first.read("hall", "messages")["messages"]]
