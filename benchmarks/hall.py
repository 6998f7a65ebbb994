"""A whole hall: twenty phones on real pages, each of which refreshes after each action."""

import os
import shutil
import time
from collections.abc import Iterator
from itertools import cycle, islice
from statistics import median

import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.rig import Campaign, Row, Server, compared, serving

PHONES, TAPS = 20, 20
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser")
NOTE_TIMES = """window.shownAt = {};
document.addEventListener("refreshed", () => {
  window.shownAt[JSON.parse(document.getElementById("moment").dataset.checkpoint).seq] ??= Date.now();
});"""
TAP = """async (data) => {
  const { send } = await import("/static/web/outbox.js"), at = Date.now();
  const tap = await send("A tap", "report_base_suppression", data);
  if (!tap.seq) throw new Error(JSON.stringify(tap));
  return [at, tap.seq];
}"""
SHOWN = """(seq) => new Promise((done, fail) => {
  setTimeout(fail, 30_000, `${location} never showed entry ${seq}`);
  const look = () => (window.shownAt[seq] ? done(window.shownAt[seq]) : null);
  document.addEventListener("refreshed", look);
  look();
})"""


def taps() -> Iterator[Row]:
    if (program := next(filter(None, map(shutil.which, BROWSERS)), None)) is None:
        yield Row("A whole hall", "needs Chromium")
        return
    with serving(dict(os.environ), "watchkeeper", "serve") as server, sync_playwright() as playwright:
        game, browser = server.campaign(), playwright.chromium.launch(executable_path=program)
        commanders = [*game.get("hall", "state")["game"]["battlegroups"]]
        seats = [*islice(cycle([*commanders, "umpire", "nato-staff", "pact-staff", "hall"]), PHONES)]
        pages = [
            _seated(browser.new_page(viewport={"width": 390, "height": 844}), server, game, each)
            for each in seats
        ]
        process, firsts, lasts = psutil.Process(server.process.pid), [], []
        time.sleep(5)  # While they fetch their forms.
        before, began = sum(process.cpu_times()[:2]), time.perf_counter()
        for number, (page, seat) in enumerate(islice(cycle(zip(pages, commanders, strict=False)), TAPS)):
            at, seq = page.evaluate(TAP, {"battlegroup": seat, "suppressed": number < len(commanders)})
            waits = [each.evaluate(SHOWN, seq) - at for each in pages]
            firsts.append(median(waits))
            lasts.append(max(waits))
            time.sleep(0.5)
        used, passed = sum(process.cpu_times()[:2]) - before, time.perf_counter() - began
        browser.close()
    yield Row(
        f"From a tap to half of {PHONES} screens, and to all, median ms",
        f"{median(firsts):,.0f}, {median(lasts):,.0f}",
    )
    yield Row("… to all, at worst, ms", f"{max(lasts):,.0f}")
    yield compared(
        "… the server's CPU for each tap, against the time between taps, ms",
        1000 * used / TAPS,
        1000 * passed / TAPS,
        "",
    )


def _seated(page: Page, server: Server, game: Campaign, seat: str) -> Page:
    address, campaign = f"http://127.0.0.1:{server.port}", game.path.rpartition("/")[2]
    page.context.add_cookies(
        [{"name": f"seat.{campaign}.{seat}", "value": game.tokens[seat], "url": address}]
    )
    page.add_init_script(NOTE_TIMES)
    page.goto(f"{address}/c/{campaign}/{seat}/")
    return page
