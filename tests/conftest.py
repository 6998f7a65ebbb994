import gc
import os
import shutil
from contextlib import closing
from uuid import uuid4

import pytest
from django.conf import settings
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

pytest.register_assert_rewrite("tests.support")

from rules.testing.game import Time  # noqa: E402
from tests.support import ORGANISER  # noqa: E402
from tests.support.browser import PROGRAMS, Browsers, emptied, launch  # noqa: E402
from tests.support.memory import Game  # noqa: E402
from tests.support.processes import Deployment  # noqa: E402

hypothesis_settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail any test that would be skipped.")
    parser.addoption("--browser", choices=list(PROGRAMS), default="chromium")
    parser.addoption("--kills", type=int, default=7, help="How many processes the fault tests kill in all.")
    parser.addoption("--deaths", type=int, default=2, help="How many laptops die, for each kind of backup.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")
        if {"browser", "deployment", "laptop", "live", "servers"}.intersection(item.fixturenames):
            item.add_marker("slow")


def pytest_collection_finish():
    gc.freeze()  # Or each full collection would walk all the rulesets' classes.


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


@pytest.fixture
def game():
    """The Arctic Strike sample in its first hour, with no database."""
    return Game().start()


@pytest.fixture(scope="session")
def database(tmp_path_factory, django_db_blocker):
    """One database for the session, with real commits.

    History cannot be flushed between tests, so each test makes campaigns of its own.
    """
    from django.db import connection

    sqlite = connection.vendor == "sqlite"
    name = str(tmp_path_factory.mktemp("data") / "test.sqlite3") if sqlite else f"test_{uuid4().hex}"
    connection.settings_dict["TEST"]["NAME"] = name
    settings.ORGANISER_TOKEN = ORGANISER
    settings.REDIS_PREFIX = f"{name}:"
    with django_db_blocker.unblock():
        original = connection.settings_dict["NAME"]
        connection.creation.create_test_db(verbosity=0, serialize=False)
        if sqlite:  # No test cuts this one's power.
            connection.cursor().execute("PRAGMA synchronous=OFF")
        yield connection
        connection.creation.destroy_test_db(original, verbosity=0)


@pytest.fixture
def http(database):
    """The API in this process, on the session's database."""
    import httpx
    from django.core.wsgi import get_wsgi_application

    transport = httpx.WSGITransport(app=get_wsgi_application())
    with httpx.Client(transport=transport, base_url="http://testserver/api/v1/") as client:
        del client.headers["Accept-Encoding"]  # There is no wire to spare.
        yield client


@pytest.fixture
def campaign(http):
    from tests.support.remote import Campaign

    return Campaign(http)


@pytest.fixture
def wall_clock(monkeypatch):
    """Time stands still for the code in this process, until the test moves it."""
    time = Time()
    monkeypatch.setattr("django.utils.timezone.now", lambda: time.now)
    return time


@pytest.fixture(params=["laptop", "server"])
def deployment(request, tmp_path):
    """Real processes, not yet started."""
    if request.param == "server" and not (os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL")):
        pytest.skip("the server deployment needs DATABASE_URL and REDIS_URL")
    with Deployment(request.param, tmp_path, forks=True) as deployment:
        yield deployment


@pytest.fixture
def laptop(tmp_path):
    with Deployment("laptop", tmp_path, forks=True) as deployment:
        yield deployment


@pytest.fixture(scope="session")
def live(tmp_path_factory):
    """A laptop server that tests share, each with campaigns of its own."""
    with Deployment("laptop", tmp_path_factory.mktemp("live"), forks=True) as deployment:
        deployment.env["WATCHKEEPER_CORS_ORIGINS"] = "https://app.example"
        yield deployment.start()


@pytest.fixture(autouse=True, scope="session")
def declared_codes():
    """Every refusal that any test meets must be in the schema."""
    from api.error_codes import error_codes
    from rules.refusals import Refused

    known, original = set(error_codes()), Refused.__init__

    def checked(self, code, rule, detail):
        assert code in known, "it is not declared"
        original(self, code, rule, detail)

    Refused.__init__ = checked
    return known


@pytest.fixture(scope="module")
def browser(request):
    from playwright.sync_api import Locator, expect, sync_playwright

    kind = request.config.getoption("--browser")
    if not (program := next(filter(None, map(shutil.which, PROGRAMS[kind])), None)):
        pytest.skip(f"pages are tested in {kind.title()}")
    expect.set_options(timeout=40_000)
    with sync_playwright() as playwright, pytest.MonkeyPatch.context() as patch:
        if kind == "firefox":  # There, `fill` adds to a number that is in the box already.
            fill = Locator.fill
            patch.setattr(Locator, "fill", lambda box, text: fill(emptied(box), text))
        yield launch(playwright, kind, program)


@pytest.fixture
def browsers(browser, live):
    with closing(Browsers(browser, live)) as browsers:
        yield browsers
        assert browsers.faults == []
