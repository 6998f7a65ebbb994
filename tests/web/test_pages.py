"""What can be checked from the HTML alone."""

from random import Random
from uuid import uuid4

import pytest

from rules.engine.log.codec import codec_for
from rules.registry import installed
from tests.support import playing_umpires
from tests.support.arctic import NORD, allocate
from tests.support.random_play import busy_seats, random_move
from tests.support.remote import Campaign


@pytest.mark.slow
@pytest.mark.parametrize("ruleset", installed())
def test_every_page_and_form_is_drawn_for_every_kind_of_seat(http, ruleset):
    campaign, random = Campaign(http, ruleset, seats=playing_umpires(ruleset)), Random(1)
    seats = busy_seats(campaign.seats)
    for moves in (0, 60, None):
        for _ in range(moves or 0):
            campaign.act(*random_move(campaign, random, seats))
        if moves is None:
            campaign.act("umpire", "end_campaign")
        for seat in seats:
            for path in ("", "hall", "everything", "audit", "audit?as_of=1", "disputes", "status", "report"):
                assert campaign.page(seat, path).status_code == 200, (seat, path)
        for tag, kind in codec_for(installed()[ruleset]).actions.items():
            assert campaign.page("umpire", f"form/{tag}").status_code == (404 if kind.system else 200)
    assert http.get(f"http://testserver/setup/{ruleset}").status_code == 200


def test_a_cookie_writes_only_from_our_own_pages(campaign):
    cookie = campaign.http.get(f"http://testserver/join/{campaign.seats['umpire']['join_code']}").headers[
        "Set-Cookie"
    ]
    assert {"HttpOnly", "SameSite=Lax"} <= set(cookie.split("; "))

    def status(**headers):
        action = {"id": str(uuid4()), "type": "set_hour_length", "data": {"seconds": 60}}
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return campaign.http.post(
            f"campaigns/{campaign.id}/actions", json=action, headers=headers
        ).status_code

    assert status() == status(Watchkeeper_Seat=NORD) == 401  # As a form on another site would send it.
    for origin in ("http://other.example", "http://testserver:81", "null", "http://[unclosed"):
        assert status(Watchkeeper_Seat="umpire", Origin=origin) == 403
    assert status(Watchkeeper_Seat="umpire", Origin="http://testserver") == 201


def test_a_page_is_only_for_its_seat_and_the_umpires_who_may_act_for_it(http):
    campaign = Campaign(http, seats=playing_umpires())
    assert http.get(f"http://testserver/c/{campaign.id}/umpire/").status_code == 401
    for seat, path, status in (
        ("nato-umpire", "?for=nato-staff", 200),
        ("nato-umpire", "?for=pact-staff", 403),
        ("nato-umpire", "?for=umpire", 403),
        (NORD, "?for=nato-staff", 403),
        (NORD, "seats", 403),
        (NORD, "ruling", 403),
    ):
        assert campaign.page(seat, path).status_code == status


def test_the_hall_screen_shows_no_secret_even_when_the_umpire_opens_it(campaign):
    allocate(campaign.start(), "nato", bodo=7)
    assert ["allocates face down" in campaign.page("umpire", path).text for path in ("", "hall")] == [
        True,
        False,
    ]


def test_the_audit_turns_up_only_the_allocation_that_was_revealed(campaign):
    allocate(campaign.start(), "pact", bodo=7)
    allocate(campaign, "pact", bodo=2)
    assert "Bodø 2" not in campaign.page(NORD, "audit").text
    allocate(campaign, "nato", bodo=1)
    text = campaign.page(NORD, "audit").text
    assert ("Bodø 2" in text, "Bodø 7" in text) == (True, False)
