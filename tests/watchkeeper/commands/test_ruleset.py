"""A club's plug-in, from `ruleset new` to a served game."""

import os
import re
import subprocess
import sys
import sysconfig

import pytest
from typer.testing import CliRunner

from tests.support import CHECKOUT, ORGANISER
from tests.support.plugins import lay
from tests.support.processes import PROGRAMS, UV, refusal
from tests.support.remote import Campaign, bearer
from watchkeeper.cli import app

STEP = re.compile(r"(?:(Add this to|Change that list in) `(\S+)`:\n\n)?```\w+\n(.*?)```", re.DOTALL)


def environment_beside_ours(folder):
    """It has all that ours has, and keeps what is installed into it to itself."""
    subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, folder], check=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "ours.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})")
    for name in ("watchkeeper", "pytest"):
        script = (PROGRAMS / name).read_text().replace(str(PROGRAMS), str(folder / "bin"))
        (folder / "bin" / name).write_text(script)
        (folder / "bin" / name).chmod(0o755)
    return {"VIRTUAL_ENV": str(folder), "PATH": f"{folder / 'bin'}:{PROGRAMS}:{os.environ['PATH']}"}


def created(laptop, ruleset):
    sample = laptop.http.get(f"rulesets/{ruleset}").json()["sample"]
    answer = laptop.http.post("campaigns", json=sample, headers=bearer(ORGANISER)).json()
    campaign = Campaign.__new__(Campaign)
    campaign.http, campaign.id, campaign.seats = laptop.http, answer["id"], answer["seats"]
    return campaign.start()


def test_the_tutorial_ends_in_a_game_with_working_pages(laptop, tmp_path):
    env, folder, printed = laptop.env | environment_beside_ours(tmp_path / "venv"), tmp_path, ""
    for how, name, text in STEP.findall((CHECKOUT / "docs" / "tutorial.md").read_text(encoding="utf-8")):
        if not how:
            done = subprocess.run(["sh", "-ec", text], cwd=folder, env=env, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr
            folder, printed = tmp_path / "border-war", printed + done.stdout
            continue
        before = (folder / name).read_text()
        changed = re.sub(rf"(?m)^{re.escape(text.split()[0])} .*\n", text, before)
        (folder / name).write_text(f"{before}\n\n{text}" if how == "Add this to" else changed)
    for told in ("The campaign ends", "5 passed", "border-war passes every check."):
        assert told in printed

    laptop.programs = tmp_path / "venv" / "bin"
    campaign = created(laptop.start(), "border-war")
    campaign.act("north-staff", "send_troops", hour=1, side="north", troops=7)
    campaign.bell()
    for seat in campaign.seats:
        for path in ("", "hall", "everything", "audit", "disputes", "status", "report"):
            assert campaign.page(seat, path).status_code == 200
    assert "Raise levy" in campaign.page("north-staff").text
    assert re.search(r"The North</h2>\s*<dl><div><dt>Points</dt><dd>1</dd>", campaign.page("hall").text)
    assert "Border War" in laptop.http.get(f"{laptop.url}/setup/border-war").text
    assert "BorderWarState" in laptop.http.get("schema").json()["components"]["schemas"]


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("Border War", "lower-case"),
        ("../up", "lower-case"),
        ("1914", "starts with a letter"),
        ("next-war", "already"),
        ("json", "json-game"),
        ("rules", "rules-game"),
        ("class", "class-game"),
        ("taken", "is there already"),
    ],
)
def test_a_name_that_would_not_work_is_refused_and_nothing_is_written(tmp_path, name, told):
    (tmp_path / "taken").mkdir()
    result = CliRunner().invoke(app, ["ruleset", "new", name, "--into", str(tmp_path)])
    assert (result.exit_code, told in result.stderr, [*tmp_path.rglob("*")]) == (
        1,
        True,
        [tmp_path / "taken"],
    )


def test_a_broken_plugin_is_named_and_the_others_serve(laptop, tmp_path):
    CliRunner().invoke(app, ["ruleset", "new", "skirmish", "--into", str(tmp_path)])
    plugins = tmp_path / "skirmish"
    laptop.env |= {"PYTHONPATH": str(plugins), "PYTHONDONTWRITEBYTECODE": "1"}
    lay(plugins, "skirmish", "skirmish:RULESET")
    own = created(laptop.start(), "skirmish")
    laptop.kill()

    (plugins / "skirmish" / "bots.py").write_text("import dice_tower")
    twin = (
        "from dataclasses import replace; from rules import next_war\n"
        "RULESET = replace(next_war.RULESET, title='Mine')"
    )
    lay(plugins, "aardvark", "aardvark:RULESET", twin)
    twice = "\nfrom rules.next_war import turns\nRULESET = replace(RULESET, topics=(turns, turns))"
    lay(plugins, "twice", "twice:RULESET", twin + twice)
    lay(plugins, "quitter", "quitter:RULESET", "raise SystemExit")
    lay(plugins, "number", "number:RULESET", "RULESET = 5")
    titles = {each["name"]: each["title"] for each in laptop.start().http.get("rulesets").json()["rulesets"]}
    assert (len(titles), titles["next-war"]) == (5, "The Next War")
    for told in (
        "skirmish-plugin (skirmish:RULESET) is left out: it failed to load. ModuleNotFoundError: "
        "No module named 'dice_tower', at line 1 of bots.py.",
        "aardvark-plugin (aardvark:RULESET) is left out: the name 'next-war' is already",
        "quitter-plugin",
        "not a Ruleset",
        "a tag of their own",
    ):
        assert told in laptop.output()
    assert Campaign(laptop.http, "next-war").start().hour == 1
    for answer in (own.get("umpire", "state"), own.send("umpire", "pause_clock"), own.get("hall", "stream")):
        assert (answer.status_code, answer.json()["code"]) == (503, "ruleset_missing")
    assert "failed to load" in own.page("umpire").text
    assert "dice_tower" in refusal(laptop.run("watchkeeper", "ruleset", "check", "skirmish"))
