"""The drill, with real pages: a restore at another address, a day on paper, and pages with no connection."""

import re
import shutil
import time
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support import CHECKOUT, eventually
from tests.support.arctic import NORD, TROMSO, group, order
from tests.support.browser import HALL, Browsers, tap
from tests.support.forms import fill, settle
from tests.support.looks import faults_of
from tests.support.processes import Deployment, succeeds
from tests.support.remote import Campaign

NO_SERVER = ("ERR_", "status of 409", "status of 503", "status of 401", "NetworkError", "htmx:")


@pytest.fixture
def hall(browser, laptop):
    with closing(Browsers(browser, laptop)) as browsers:
        browsers.expected += NO_SERVER
        yield browsers
        assert browsers.faults == []


@pytest.fixture
def spare(tmp_path_factory):
    with Deployment("laptop", tmp_path_factory.mktemp("spare"), forks=True) as spare:
        yield spare


def report_losses(page, vehicles):
    page.locator("#actions-now").evaluate("fold => fold.open = true")
    page.locator("#actions-now [hx-get*='form/report_losses']").click()
    form = page.locator("#sheet form[data-action]")
    form.wait_for()
    settle(page)
    fill(form.locator("> [data-draft]"), {"battlegroup": page.evaluate(ACTING), "vehicles": vehicles})
    form.get_by_role("button", name="Send").click()


ACTING = "document.body.dataset.for ?? document.body.dataset.seat"


def move(page, address):
    if not page.locator("#moving").is_visible():
        tap(page, "New address")
    page.get_by_label("Its address").fill(address)
    tap(page, "Go there")


def test_phones_carry_their_taps_and_receipts_to_another_laptop(hall, laptop, spare, tmp_path):
    campaign = Campaign(laptop.start().http).start()
    succeeds(laptop.run("watchkeeper", "backup", "early.zip"))
    nord, tromso = (hall.seat(campaign, seat) for seat in (NORD, TROMSO))
    report_losses(nord, 2)
    expect(nord.locator("#outbox .accepted")).to_be_visible()
    campaign.bell()
    expect(tromso.locator("#clock")).to_contain_text("Hour 2")
    report_losses(tromso, 1)
    expect(nord.locator("#news")).to_contain_text("Kampgruppe Tromsø")
    expect(nord.locator("body[data-forms-kept]")).to_be_attached()
    before = campaign.view()
    laptop.kill()
    shutil.move(tmp_path / "data", tmp_path / "dead")
    expect(nord.locator("#offline")).to_contain_text("Do not reload")
    report_losses(nord, 3)
    expect(nord.locator("#outbox .waiting")).to_be_visible()

    succeeds(spare.run("watchkeeper", "restore", tmp_path / "early.zip"))
    campaign.http, old, hall.url = spare.start().http, hall.url, f"http://spare.{HALL}:{spare.port}"
    hall.also.append(old)
    move(nord, "the new one")
    expect(nord.locator("#moving .fault")).to_contain_text("not an address")
    move(nord, f"spare.{HALL}:{spare.port}")
    expect(nord.locator("#restored")).to_contain_text("One of your actions was lost")
    expect(nord.locator("#outbox li")).to_have_class(["waiting", "lost"])
    assert nord.url.startswith(hall.url)
    assert faults_of(nord) == []

    umpire = hall.seat(campaign, "umpire")
    tap(umpire, "Phones have handed in 1 action")
    expect(umpire.locator("#came-back")).to_contain_text("An action of Kampgruppe Tromsø")
    assert faults_of(umpire) == []
    move(tromso, f"{hall.url}/join/ANYTHING")
    expect(umpire.locator("#came-back")).to_contain_text("Kampgruppe Tromsø: 1 action")
    assert group(campaign)["losses"]["vehicles"] == 0
    tap(umpire, "Preview the recovery")
    expect(umpire.locator("#sheet")).to_contain_text("2 actions come back, with the same results")
    assert faults_of(umpire) == []
    tap(umpire, "Recover all")
    expect(umpire.locator("#came-back")).to_contain_text("2 actions have been recovered")
    for page in (nord, tromso):
        expect(page.locator("#outbox .lost, #outbox .waiting")).to_have_count(0)
    assert (campaign.hour, group(campaign)["losses"]["vehicles"]) == (2, 2 + 3)
    assert {**campaign.view()["battlegroups"], NORD: None} == {**before["battlegroups"], NORD: None}

    laptop.start("--data", tmp_path / "dead")  # It wakes, and a phone finds its old page.
    nord.goto(f"{old}/c/{campaign.id}/{NORD}/")
    report_losses(nord, 4)
    expect(nord.locator("#restored")).to_contain_text("This is the old laptop")
    expect(nord.locator("#outbox .waiting")).to_be_visible()
    campaign.http = laptop.http
    assert group(campaign)["losses"]["vehicles"] == 2


HOLD_THE_NEXT_HAND_IN = """() => {
  const real = fetch;
  window.fetch = async (url, options) => {
    const answer = await real(url, options);
    if (`${url}`.endsWith("lost") && !window.release) await new Promise((go) => { window.release = go; });
    return answer;
  };
  document.dispatchEvent(new Event("refreshed"));
}"""


def test_at_the_same_address_a_phone_needs_no_help_though_its_answers_are_slow(hall, laptop):
    campaign = Campaign(laptop.start().http).start()
    succeeds(laptop.run("watchkeeper", "backup", "early.zip"))
    page = hall.seat(campaign, NORD)
    report_losses(page, 2)
    expect(page.locator("#outbox .accepted")).to_be_visible()
    laptop.kill()
    succeeds(laptop.run("watchkeeper", "restore", "early.zip", "--replace"))
    laptop.start()
    expect(page.locator("#outbox li")).to_have_class(["lost"])
    page.evaluate(HOLD_THE_NEXT_HAND_IN)
    eventually(lambda: page.evaluate("Boolean(window.release)"))
    campaign.act("umpire", "recover_lost")
    expect(page.locator("#news")).to_contain_text("The recovery is done")
    page.evaluate("release()")
    expect(page.locator("#outbox li")).to_have_class(["accepted"])
    assert group(campaign)["losses"]["vehicles"] == 2


def test_a_page_of_another_site_cannot_hand_over_taps(browsers, live):
    campaign = Campaign(live.http).start()
    page, own = browsers.seat(campaign, NORD), f"watchkeeper:{campaign.id}:{NORD}:"
    others = browsers.seat(campaign, TROMSO).locator("#moment").get_attribute("data-pass")
    answer = page.evaluate(
        """held => new Promise((done) => {
          const opened = open("arrive");
          addEventListener("message", ({ data }) => data.ready ? opened.postMessage(held, "*") : done(data));
        })""",
        {f"{own}pass": others, f"{own}tap:1": "{}"},
    )
    assert ("fault" in answer, page.evaluate(f"localStorage['{own}tap:1'] ?? null")) == (True, None)


def test_hours_are_typed_in_from_paper_and_a_late_queue_is_not_counted_twice(browsers, live):
    browsers.expected += NO_SERVER
    campaign = Campaign(live.http).start()
    order(campaign, "report_losses", TROMSO, vehicles=1)
    phone, umpire = (browsers.seat(campaign, seat) for seat in (NORD, "umpire"))
    phone.route("**/actions/batch", lambda route: route.abort())
    for vehicles in (2, 1):
        report_losses(phone, vehicles)
        expect(phone.locator("#sheet")).to_be_hidden()

    tap(umpire, "Back from paper", "Pause", "Brigade Nord")
    report_losses(umpire, -2)
    expect(umpire.locator("#sheet .fault")).to_contain_text("at least")
    umpire.keyboard.press("Escape")
    report_losses(umpire, 2)
    expect(umpire.locator("#logged")).to_contain_text("typed in")
    tap(umpire, "is all in", "Ring its bell")
    expect(umpire.locator("#paper")).to_contain_text("in hour 2")
    tap(umpire, "Hour 1", "Another seat", "Kampgruppe Tromsø")
    expect(umpire.locator("#logged")).to_contain_text("from its phone")
    report_losses(umpire, 1)
    expect(umpire.locator("#outbox .asked")).to_contain_text("its own phone has sent")
    assert faults_of(umpire) == []
    tap(umpire, "Yes: the same", "run the clock")
    eventually(lambda: campaign.state()["clock"]["status"] == "running")

    phone.unroute("**/actions/batch")
    expect(phone.locator("#outbox .asked")).to_have_count(2)
    expect(phone.locator("#outbox .asked").first).to_contain_text(
        re.compile(r"\(vehicles 1\).*same thing\?Yes")
    )
    assert faults_of(phone) == []
    phone.locator("#outbox [name=count]").first.click()  # The latest is on top.
    expect(phone.locator("#outbox .accepted")).to_be_attached()
    tap(phone, "Yes: the same")
    assert [group(campaign, seat)["losses"]["vehicles"] for seat in (NORD, TROMSO)] == [3, 1]


def test_no_does_not_count_a_loss_that_arrived_while_the_question_was_open(browsers, live):
    campaign = Campaign(live.http).start()
    order(campaign, "report_losses", vehicles=1)
    umpire = browsers.seat(campaign, "umpire")
    tap(umpire, "Back from paper", "Pause", "Brigade Nord")
    report_losses(umpire, 2)
    expect(question := umpire.locator("#outbox .asked")).to_contain_text("1 vehicle")
    order(campaign, "report_losses", vehicles=2)
    tap(umpire, "No: count it too")
    expect(question).to_contain_text("2 vehicles")
    assert group(campaign)["losses"]["vehicles"] == 3
    tap(umpire, "No: count it too")
    eventually(lambda: group(campaign)["losses"]["vehicles"] == 5)


def test_the_paper_screen_stops_a_clock_that_a_restore_has_held(hall, laptop):
    campaign = Campaign(laptop.start("--no-ticks").http, hour_seconds=1).start()
    campaign.act("umpire", "set_hour_length", seconds=3600)
    laptop.kill()
    succeeds(laptop.run("watchkeeper", "backup", "late.zip"))
    time.sleep(1)
    succeeds(laptop.run("watchkeeper", "restore", "late.zip", "--replace"))
    laptop.start()
    page = hall.seat(campaign, "umpire")
    tap(page, "see what the phones bring back", "Play on", "Nothing more is coming back")
    tap(page, "Type in what was played on paper", "Stop the clock")
    eventually(lambda: campaign.state()["clock"]["status"] == "paused")
    assert campaign.hour == 1


def test_the_status_sheet_prints_the_manuals_drill(browsers, live):
    page = browsers.seat(Campaign(live.http), "umpire")
    tap(page, "Status sheet")
    page.emulate_media(media="print")
    manual = re.findall(
        r"^\d\. (.*(?:\n   .*)*)", (CHECKOUT / "docs" / "laptop-died.md").read_text(), re.MULTILINE
    )
    steps = [" ".join(re.sub("[*`]", "", step).split()) for step in manual]
    printed = [
        re.sub("--host .* --backup", "OPTIONS --backup", each)
        for each in page.locator("#drill li").all_inner_texts()
    ]
    assert printed == steps
