"""Each action that a seat can send, from its own form on a phone.

Those of `ELSEWHERE` and of the desk have buttons and sheets of their own, and tests in the other files.
"""

import pytest
from playwright.sync_api import expect

from rules.engine.log.codec import codec_for, is_at_desk
from rules.registry import installed
from tests.support.arctic import NORD
from tests.support.browser import tap
from tests.support.forms import fill, settle
from tests.support.looks import ids_in, jargon
from tests.support.remote import Campaign
from tests.support.tour import stops
from web.pages.play import ELSEWHERE


def open_form(page, tag, data):
    page.locator(f"#actions-now > .row > [hx-get*='form/{tag}?']").click()
    form = page.locator("#sheet form[data-action]")
    form.wait_for()
    settle(page)
    fill(form.locator("> [data-draft]"), data)
    return form


def submit(form):
    form.get_by_role("button", name="Send").click()
    expect(form.page.locator("#sheet:not([open]), .fault").first).to_be_attached()
    assert form.page.locator(".fault").all_inner_texts() == []


def as_meant(data):
    """A form makes up the ID of whatever has a name."""
    if isinstance(data, dict):
        return {key: as_meant(each) for key, each in data.items() if key != "id" or "name" not in data}
    return list(map(as_meant, data)) if isinstance(data, list) else data


@pytest.mark.parametrize("ruleset", installed())
def test_every_action_of_a_ruleset(browsers, live, ruleset):
    page, codec = browsers.open("/"), codec_for(installed()[ruleset])
    for tour, seat, kind, data in stops(live.http, ruleset):
        print(seat, kind.tag, data)  # It is shown if the test fails.
        browsers.sit(page, tour.campaign, seat, "everything")
        form = open_form(page, kind.tag, data)
        assert jargon(form.locator(".."), ids_in(tour.game.state(seat))) == []
        submit(form)
        sent, meant = (codec.read_request(kind.tag, each, "") for each in (tour.follow(seat)["data"], data))
        filled_in = {"hour", "side"} - set(data)
        assert as_meant(sent.model_dump(exclude=filled_in)) == as_meant(meant.model_dump(exclude=filled_in))


def test_the_umpire_runs_the_clock_and_the_seats_from_their_forms(browsers, live):
    campaign = Campaign(live.http)
    page = browsers.seat(campaign, "umpire")
    sent = {
        "start_clock": {},
        "extend_hour": {"seconds": 90},
        "set_hour_length": {"seconds": 1800},
        "pause_clock": {},
        "resume_clock": {},
        "ring_bell": {"hour": 1},
        "add_seat": {"name": "second-umpire", "role": "umpire"},
        "reissue_seat": {"seat": NORD, "player": "The next shift"},
        "end_campaign": {},
    }
    own = {
        kind.tag
        for kind in codec_for(installed()["arctic-strike"]).actions.values()
        if kind.of_campaign and kind.sendable() and not is_at_desk(kind)
    }
    assert own - set(ELSEWHERE) - {"change_settings"} == set(sent)
    tap(page, "All values and actions")
    for tag, data in sent.items():
        before = campaign.state()["seq"]
        submit(open_form(page, tag, data))
        asked = campaign.read("umpire", "events", after=before)["events"][0]["input"]
        assert (asked["type"], {name: asked["data"][name] for name in data}) == (tag, data)
