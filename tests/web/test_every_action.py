"""Each action that a seat can send, from its own form on a phone. `load_table` has a test apart."""

import pytest
from playwright.sync_api import expect

from rules.codec import codec_for
from rules.registry import installed
from tests.support.forms import fill, settle
from tests.support.looks import ids_in, jargon
from tests.support.tour import stops


def send_by_form(page, tag, data):
    page.locator(f"#actions-now > .row > [hx-get*='form/{tag}?']").click()
    form = page.locator("#sheet form[data-action]")
    form.wait_for()
    settle(page)
    fill(form.locator("> [data-draft]"), data)
    return form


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
        form = send_by_form(page, kind.tag, data)
        assert jargon(form.locator(".."), ids_in(tour.game.state(seat))) == []
        form.get_by_role("button", name="Send").click()
        expect(page.locator("#sheet:not([open]), .fault").first).to_be_attached()
        assert page.locator(".fault").all_inner_texts() == []
        sent, meant = (codec.read_request(kind.tag, each, "") for each in (tour.follow(seat)["data"], data))
        filled_in = {"hour", "side"} - set(data)
        assert as_meant(sent.model_dump(exclude=filled_in)) == as_meant(meant.model_dump(exclude=filled_in))
