"""Long reads get a bounded share of the server."""

from contextlib import ExitStack

import pytest

from api import heavy
from tests.support.arctic import NORD, order
from tests.support.remote import bearer

WHY = f"path=battlegroups.{NORD}.loris"


def test_past_the_bound_they_are_turned_away_until_a_download_ends_and_play_goes_on(campaign):
    with ExitStack() as downloads:
        for _ in range(heavy.AT_ONCE):
            export, token = f"campaigns/{campaign.id}/export", bearer(campaign.seats[NORD]["token"])
            assert downloads.enter_context(campaign.http.stream("GET", export, headers=token)).is_success
        routes = [campaign.request("GET", NORD, each) for each in (f"explain?{WHY}", "export", "events.csv")]
        routes.append(campaign.request("POST", "umpire", "rulings/preview", json={}))
        pages = [campaign.page("umpire", path) for path in (f"why?{WHY}", "report", "export", "preview")]
        assert {(each.status_code, each.headers["Retry-After"]) for each in routes + pages} == {(503, "1")}
        assert {each.json()["code"] for each in routes} == {"busy"}
        assert all("tries again by itself" in each.text and each.headers["Refresh"] == "1" for each in pages)
        order(campaign.start(), "roll_command")
        assert campaign.page(NORD).is_success
    assert campaign.request("GET", NORD, f"explain?{WHY}").is_success


@pytest.mark.parametrize("route", ["explain?path=nothing", "export?x=1", "events.csv?hour=x"])
def test_one_that_fails_gives_its_place_back(campaign, route):
    assert 503 not in {campaign.request("GET", NORD, route).status_code for _ in range(heavy.AT_ONCE + 1)}
