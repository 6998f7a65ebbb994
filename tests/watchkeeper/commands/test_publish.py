"""`publish`, `verify --rules` and `verify --fairness`, as commands."""

from html import unescape
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tests.support.arctic import NORD, TROMSO, allocate, contest, fight, order
from tests.support.forgery import bodies_of, exported, played_by_bots, signed
from watchkeeper.cli import app

SCRIPT = '<script>alert(1)</script> href="/static/web/api.js"'


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, lines, *more):
        Path("export.jsonl").write_text("".join(lines))
        return CliRunner().invoke(app, [command, "export.jsonl", *more])

    return run


@pytest.fixture
def weekend(game):
    game.act("umpire", "reissue_seat", seat=NORD, player="Zebedee O'Quill")
    game.act(NORD, "send_message", to=[TROMSO], text="Meet at the tannery", after_seconds=1)
    game.act(NORD, "raise_dispute", action=game.last_action, complaint="I meant the brewery")
    game.act("umpire", "issue_ruling", reason="No tannery was meant", dispute=game.last_action)
    game.act(TROMSO, "send_message", to=["everyone"], text=f"Well played, Zebedee {SCRIPT}")
    game.act("umpire", "make_note", text="They are off to the tannery", private=True)
    game.act(NORD, "roll_dice", roll="d6", purpose="To find the brewery", private=True)
    game.act("umpire", "reissue_seat", seat=TROMSO, player="ysolde nord")
    game.act(
        TROMSO, "send_message", to=["everyone"], text="From Ysolde to ZEBEDEE o\u2019quill and O\u2019Quill"
    )
    game.time.wait(5)
    fight(game, hours=2)
    game.act("umpire", "end_campaign", winner="nato", reason="zebedee o'quill held on")
    return exported(game.log)


def text_of(folder):
    return "".join(
        each.read_text() for each in Path(folder).rglob("*.*") if each.suffix in (".html", ".jsonl")
    )


def test_the_site_has_the_export_and_keeps_players_text_as_text(run, weekend):
    assert run("publish", weekend, "site").exit_code == 0
    assert Path("site/campaign.jsonl").read_text() == "".join(weekend)
    sides = Path("site/sides.html").read_text()
    assert ("&lt;script&gt;alert(1)" in sides, "<script" in sides, "Zebedee O&#x27;Quill" in sides) == (
        True,
        False,
        True,
    )
    assert not Path("site/static/web/api.js").exists()
    assert "NATO" in Path("site/index.html").read_text()


@pytest.mark.parametrize(
    ("flag", "gone", "kept", "told"),
    [
        ("--no-names", ("zebedee", "quill", "ysolde", "brigade a player"), "tannery", "names are left out"),
        (
            "--no-messages",
            ("tannery", "brewery"),
            "well played",
            "private messages, briefings, answers, notes and rolls are left out",
        ),
    ],
)
def test_what_is_left_out_is_nowhere_though_an_earlier_site_had_it(run, weekend, flag, gone, kept, told):
    assert [run("publish", weekend, "site", *more).exit_code for more in ((), (flag,))] == [0, 0]
    text = text_of("site").lower()
    assert ([word for word in gone if word in text], kept in text, told in text) == ([], True, True)
    assert not Path("site/campaign.jsonl").exists()


def test_a_live_campaign_shows_only_what_its_seat_could_see(run, game):
    game.act("pact-staff", "send_message", to=["pact"], text="Strike at dawn")
    game.act(NORD, "send_message", to=["nato"], text="Dig in")
    allocate(game, "pact", bodo=13)
    game.act(
        "umpire", "issue_ruling", reason="Not so", void=[order(game, "report_losses", vehicles=2)[0].action]
    )
    done = run("publish", exported(game.log, game.campaign.seats[NORD]), "site")
    assert (done.exit_code, "has not ended" in done.output) == (0, True)
    assert [words in text_of("site") for words in ("Dig in", "Strike at dawn", "Bodø 13")] == [
        True,
        False,
        False,
    ]
    assert ">Brigade Nord loses 2 vehicles" not in Path("site/story.html").read_text()


def test_it_overwrites_only_what_it_wrote(run, weekend):
    Path("photos").mkdir()
    Path("photos/index.html").write_text("ours")
    for target in ("photos", "photos/index.html"):
        done = run("publish", weekend, target)
        assert (done.exit_code, "not a site that Watchkeeper wrote" in done.output) == (1, True)
    assert Path("photos/index.html").read_text() == "ours"
    run("publish", weekend, "site", "--no-names")
    for name, status in (("CNAME", 0), ("campaign.jsonl", 1)):
        Path("site", name).write_text("ours")
        done = run("publish", weekend, "site", *["--no-names"] * (not status))
        assert (done.exit_code, Path("site", name).read_text()) == (status, "ours")


@pytest.mark.parametrize("command", [("publish", "site"), ("verify", "--rules"), ("verify", "--fairness")])
def test_an_export_that_cannot_be_used_is_told_why(run, game, command):
    order(game, "roll_command")
    lines, (first, *rest) = exported(game.log), bodies_of(game.log)

    def begun(**data):
        return first | {"data": first["data"] | data}

    for export, told in (
        (lines[:-1], "cut off"),
        ([*lines[:1], lines[1][:40]], "cut off"),
        ([*lines[:1], lines[1][:40], "\n", *lines[2:]], "Entry 2: this line is damaged"),
        (signed([begun(log_format=2), *rest]), "needs a newer Watchkeeper"),
        (signed([begun(release="9.0"), *rest, rest[0] | {"type": "unheard_of"}]), "Release 9.0 wrote it"),
        (signed([begun(ruleset="chess"), *rest]), "'chess', is not installed"),
    ):
        done = run(command[0], export, command[1])
        assert (done.exit_code, told in " ".join(done.output.split())) == (1, True)
    assert not Path("site").exists()


def test_verify_says_more_only_when_asked(run, game):
    order(game, "roll_command", dice=[6, 6])
    plain, both = (
        run("verify", exported(game.log), *more).output for more in ((), ("--rules", "--fairness"))
    )
    more = " ".join(both.removeprefix(plain).split())
    assert more.startswith("The rules give every outcome up to entry 3: 2 actions.")
    assert "Seat Brigade Nord: 2 real dice came to 12, against 7.0 expected" in more


def test_the_story_says_who_won_the_air(run, game):
    contest(game, "bodo", 2, 4)
    run("publish", exported(game.log), "site")
    assert "Warsaw Pact has full air superiority over Bodø" in Path("site/story.html").read_text()


def test_the_story_of_an_organisers_own_campaign_has_no_bookkeeping(run):
    game = played_by_bots("homebrew", 0)
    run("publish", exported(game.log), "site")
    story = unescape(Path("site/story.html").read_text())
    kinds = ("values_changed", "values_noted", "workbook_kept", "rules_run")
    assert [game.events(kind)[0].text in story for kind in kinds] == [True, False, False, False]
