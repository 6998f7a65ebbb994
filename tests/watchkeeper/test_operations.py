import logging
import re
from importlib.metadata import version

import pytest

from tests.support import CHECKOUT
from tests.support.processes import COMPOSE, refusal, succeeds
from watchkeeper.server_log import OnceAMinute, Redacting


@pytest.mark.parametrize("mark", "/?#")
def test_a_password_that_breaks_the_database_url_is_not_printed(laptop, mark):
    url = f"postgresql://root:hunter2{mark}x@127.0.0.1:{laptop.port}/game"
    told = refusal(laptop.run("watchkeeper", "serve", "--port", 0, DATABASE_URL=url))
    assert ("%2F" in told, "hunter2" in told) == (True, False)


def test_the_command_names_its_release(laptop):
    assert succeeds(laptop.run("watchkeeper", "--version")) == f"Watchkeeper {version('watchkeeper')}\n"


def test_the_deployment_checks_pass(deployment):
    succeeds(deployment.run("python", CHECKOUT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"))


def test_a_logged_traceback_loses_its_secrets():
    secrets = ("ab" * 16, "ACDEF-HJKMN", "hunter2", "bodo")
    text = "token {} at /join/{} on postgresql://me:{}@db [input_value={{'{}': 3}}]".format(*secrets)
    logged = Redacting().format(logging.makeLogRecord({"msg": text}))
    assert logged == "token … at /join/… on postgresql://me:…@db [input_value=…"


def test_a_token_that_is_made_afresh_is_announced(laptop, tmp_path):
    del laptop.env["WATCHKEEPER_ORGANISER_TOKEN"]
    laptop.start().kill()
    laptop.start().kill()
    assert "a new one" not in laptop.output()
    (tmp_path / "data" / "organiser-token").write_text("")
    laptop.start()
    assert "There was no organiser's token, so a new one is in" in laptop.output()


def test_health_answers_under_any_name_and_nothing_else_does(laptop):
    laptop.env["WATCHKEEPER_ALLOWED_HOSTS"] = "games.example, other.example"
    laptop.start()
    succeeds(laptop.run("watchkeeper", "health", "--url", laptop.url, WATCHKEEPER_ALLOWED_HOSTS=""))
    hosts = ("127.0.0.1", "games.example", "other.example")
    assert [laptop.http.get("rulesets", headers={"Host": host}).status_code for host in hosts] == [
        400,
        200,
        200,
    ]


def test_compose_passes_on_every_setting_and_no_backup_is_committed_or_built_in():
    documented = re.findall(r"`([A-Z_]{9,})`", (CHECKOUT / "docs" / "running.md").read_text(encoding="utf-8"))
    for service in ("api", "worker", "beat"):
        assert set(documented) - set(COMPOSE[service]["environment"]) == {
            "WATCHKEEPER_DATA",
            "WATCHKEEPER_BIND",
        }
    for ignored in (".gitignore", ".dockerignore"):
        assert "backups" in (CHECKOUT / ignored).read_text().replace("/", "").split()


def test_a_message_is_logged_once_a_minute():
    once, messages = OnceAMinute(), ("Task 1a2b-3 failed", "Task 9f-4 failed", "Redis is down")
    assert [once.filter(logging.makeLogRecord({"msg": text})) for text in messages] == [True, False, True]
