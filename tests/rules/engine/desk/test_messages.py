import pytest

from rules.malformed import Malformed
from rules.refusals import Refused
from tests.support import playing_umpires
from tests.support.arctic import NORD, RIFLES, TROMSO
from tests.support.desk import desk, readers, rule, write
from tests.support.memory import Game


@pytest.fixture
def game():
    return Game(seats=playing_umpires()).start()


def side(game, name):
    return {seat.name for seat in game.campaign.seats.values() if seat.side == name}


def arrived(game):
    return [event.data.text for event in game.events("message_delivered")]


def test_only_its_sender_its_recipients_and_neutral_umpires_read_a_message(game):
    for number, (to, expected) in enumerate(
        [
            ([TROMSO], {TROMSO}),
            ([TROMSO, RIFLES], {TROMSO, RIFLES}),
            (["pact"], side(game, "pact")),
            (["umpires"], set()),
            (["nato-umpire"], {"nato-umpire"}),
            (["everyone"], set(game.campaign.seats)),
        ]
    ):
        before = len(game.log)
        write(game, NORD, *to, text=f"Word {number}")
        assert (readers(game, f"Word {number}"), len(game.log)) == ({NORD, "umpire", *expected}, before + 1)


def test_a_courier_counts_only_the_time_that_the_clock_runs(game):
    write(game, NORD, TROMSO, after_seconds=600)
    game.time.wait(500)
    game.act("umpire", "pause_clock")
    game.time.wait(5000)
    game.act("umpire", "resume_clock")
    game.time.wait(99)
    with pytest.raises(Refused, match="not due"):
        game.timer()
    assert readers(game, "Hold the bridge") == {NORD, "umpire"}
    game.time.wait(1)
    game.timer()
    assert readers(game, "Hold the bridge") == {NORD, TROMSO, "umpire"}


def test_a_courier_waits_for_the_start_and_through_the_night():
    game = Game()
    write(game, NORD, TROMSO, after_seconds=100)
    game.time.wait(1000)
    game.start().time.wait(60)
    game.act("umpire", "end_day")
    game.time.wait(50_000)
    game.act("umpire", "start_day")
    game.time.wait(39)
    write(game, NORD, "umpires", text="Anything")
    assert arrived(game) == []
    game.time.wait(1)
    game.timer()
    assert arrived(game) == ["Hold the bridge"]


def test_a_bell_rung_early_ends_the_hour_for_couriers_too(game):
    write(game, NORD, TROMSO, text="Within the hour", after_seconds=3600)
    write(game, NORD, TROMSO, text="Later", after_seconds=3601)
    game.bell()
    assert arrived(game) == ["Within the hour"]


def test_no_courier_rides_while_the_laptop_sleeps_through_a_bell(game):
    write(game, NORD, TROMSO, after_seconds=600)
    game.time.wait(10_000)
    assert [event.type for event in game.timer()] == ["clock_held"]
    game.act("umpire", "resume_clock", played_on=False)
    assert arrived(game) == []
    game.time.wait(600)
    game.timer()
    assert arrived(game) == ["Hold the bridge"]


@pytest.mark.parametrize(
    ("routing", "at_once", "later"),
    [
        ({}, ["Hold the bridge"], []),
        ({"text": "Sell the fridge"}, ["Sell the fridge"], []),
        ({"after_seconds": 60, "text": "Sell the fridge"}, [], ["Sell the fridge"]),
        ({"lost": True}, [], []),
    ],
)
def test_the_umpire_carries_a_message_and_its_sender_cannot_tell_how(game, routing, at_once, later):
    game.act("umpire", "change_settings", settings={"messages_via_umpire": True})
    message = write(game, NORD, TROMSO)
    assert (readers(game, "Hold the bridge"), list(desk(game)["on_their_way"])) == (
        {NORD, "umpire"},
        [message],
    )
    before, told = len(game.log), game.seen_by(NORD)
    game.act("umpire", "route_message", message=message, **routing)
    assert (arrived(game), len(game.log), game.seen_by(NORD)) == (at_once, before + 2, told)
    game.time.wait(60)
    game.act("umpire", "pause_clock" if not later else "extend_hour", {"seconds": 1} if later else {})
    assert (arrived(game), desk(game)["on_their_way"]) == (at_once + later, {})
    assert (TROMSO in readers(game, "Hold the bridge")) == (not routing)


def test_words_to_and_from_the_umpires_are_never_held(game):
    game.act("umpire", "change_settings", settings={"messages_via_umpire": True})
    write(game, NORD, "umpires")
    write(game, "umpire", NORD, text="Noted")
    assert (desk(game)["on_their_way"], readers(game, "Noted")) == ({}, {NORD, "umpire"})


@pytest.mark.parametrize("seat", [NORD, "nato-umpire"])
def test_a_setting_forbids_messages_across_the_lines(game, seat):
    game.act("umpire", "change_settings", settings={"messages_across_lines": False})
    for to in (["pact"], [RIFLES], ["everyone"], [TROMSO, "hall"]):
        assert game.refusal(seat, "send_message", to=to, text="Truce?").code == "across_the_lines"
    write(game, seat, "nato", "umpires", TROMSO)
    write(game, "umpire", "everyone")


def test_only_a_neutral_umpire_carries_voids_or_takes_back_a_message(game):
    message = write(game, NORD, "nato", after_seconds=60)
    assert game.refusal("nato-umpire", "route_message", message=message).code == "forbidden"
    assert game.refusal(NORD, "take_back", action=message).code == "not_correctable"
    rule(game, void=[message])
    game.bell()
    assert arrived(game) == []


def test_a_message_that_has_arrived_is_voided_only_with_its_arrival(game):
    message = write(game, NORD, TROMSO, after_seconds=60)
    arrival = game.bell()[-1].action
    assert "Void it too" in game.refusal("umpire", "issue_ruling", reason="No", void=[message]).detail
    rule(game, void=[message, arrival])
    assert desk(game)["on_their_way"] == {}


def test_a_message_that_has_arrived_is_amended_by_making_it_arrive_again(game):
    amend = {write(game, NORD, TROMSO, after_seconds=60): {"text": "Blow the bridge"}}
    arrival = game.bell()[-1].action
    assert "Void it too" in game.refusal("umpire", "issue_ruling", reason="A slip", amend=amend).detail
    rule(game, amend=amend, void=[arrival])
    assert TROMSO in readers(game, "Blow the bridge")


def test_a_seat_with_a_sides_name_does_not_take_its_messages(game):
    game.act("umpire", "add_seat", name="nato", role="spectator", side="pact")
    write(game, NORD, "nato")
    assert readers(game, "Hold the bridge") == {*side(game, "nato"), "umpire"}


def test_an_umpire_with_a_side_cannot_speak_for_its_seats(game):
    said = {"to": [TROMSO], "text": "Retreat"}
    assert game.refusal("nato-umpire", "send_message", said, on_behalf_of=NORD).code == "forbidden"
    game.act("umpire", "send_message", said, on_behalf_of=NORD)


def test_a_recipient_disputes_what_the_umpire_passed_on_in_the_words_that_arrived(game):
    game.act(
        "umpire",
        "route_message",
        message=write(game, NORD, TROMSO, after_seconds=60),
        text="Fold",
        after_seconds=0,
    )
    game.act(TROMSO, "raise_dispute", action=game.last_action, complaint="It makes no sense")
    assert (readers(game, "no sense"), readers(game, "Hold the")) == ({TROMSO, "umpire"}, {NORD, "umpire"})


def test_an_amended_courier_still_counts_from_when_it_left(game):
    message = write(game, NORD, TROMSO, after_seconds=600)
    game.time.wait(200)
    rule(game, amend={message: {"after_seconds": 300}})
    game.time.wait(100)
    game.timer()
    assert arrived(game) == ["Hold the bridge"]


def test_a_briefing_stands_for_its_side_or_seat_until_it_is_replaced(game):
    for to, text in (("nato", "First"), ("nato", "Hold Bodø"), (NORD, "You are the bait")):
        game.act("umpire", "give_briefing", to=to, text=text)
    assert desk(game, NORD)["briefings"] == {"nato": "Hold Bodø", NORD: "You are the bait"}
    assert readers(game, "You are the bait") == {NORD, "umpire"}
    assert readers(game, "Hold Bodø") == {*side(game, "nato"), "umpire"}


def test_bad_messages_are_refused(game):
    refused = game.refusal(NORD, "send_message", to=[TROMSO, "nobody"], text="Hello")
    assert (refused.code, refused.detail.partition(":")[0]) == ("unknown_recipient", "to.1")
    for field, data in (("text", {"text": " "}), ("text", {"text": "x" * 2001}), ("to", {"to": []})):
        with pytest.raises(Malformed, match=f"data.{field}"):
            game.act(NORD, "send_message", {"to": [TROMSO], "text": "Hello", **data})
    with pytest.raises(Malformed, match=r"^data.to.0: [^.]*\.$"):
        write(game, NORD, "NATO")
    for _ in range(50):
        write(game, NORD, TROMSO, after_seconds=60)
    assert game.refusal(NORD, "send_message", to=[TROMSO], text="More", after_seconds=60).code == "too_many"
