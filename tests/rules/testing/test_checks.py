"""Each check fails on the fault that it is for, and says where. The game is that of `ruleset new`."""

import re
import sys
from importlib import import_module

import pytest
from typer.testing import CliRunner

from rules.registry import installed
from rules.testing.checks import run_check
from watchkeeper.cli import app

LEAK = ("state.py", "side.sent if seat.sees(only(key)) else None", "side.sent")
ONE_EXAMPLE = ("hill.py", "range(4)", "[1]")
SENT = "        yield TroopsSent(side=self.side, troops=self.troops)"
MUTATION = ("hill.py", SENT, f"        side.points += 1\n{SENT}")
HALF_A_PIECE_ORDER = (
    *("hill.py", "from rules.prose", "from rules.piece_orders import PieceOrder\nfrom rules.prose"),
    *("hill.py", "SendTroops(Action[State]):", "SendTroops(PieceOrder[State]):\n    pieces = 'sides'"),
)
UNNOTED_READ = (
    *("hill.py", 'look_up("side", self.side, state.sides)', "dict.get(state.sides, self.side)"),
    *("hill.py", "self.troops > side.troops", "self.troops > side.troops or side.sent is not None"),
)


@pytest.fixture
def edited(tmp_path, monkeypatch, declared_codes):
    declared_codes.add("too_few_troops")

    def ruleset(*edits):
        """Each edit is a file, a text in it, and another."""
        CliRunner().invoke(app, ["ruleset", "new", "skirmish", "--into", str(tmp_path)])
        for file, old, new in zip(edits[::3], edits[1::3], edits[2::3], strict=True):
            source = tmp_path / "skirmish" / "skirmish" / file
            assert old in source.read_text()
            source.write_text(source.read_text().replace(old, new))
        monkeypatch.syspath_prepend(tmp_path / "skirmish")
        return import_module("skirmish").RULESET

    yield ruleset
    for name in [name for name in sys.modules if name.partition(".")[0] == "skirmish"]:
        del sys.modules[name]


@pytest.mark.parametrize(
    ("check", "edit", "told"),
    [
        (
            "secrecy",
            LEAK,
            r"secret send_troops, by view \(state.py, line \d+\): sides.\w+.sent is \d against",
        ),
        ("secrecy", ("state.py", "side.sent is not None", "bool(side.sent)"), r"sides.\w+.ready"),
        (
            "secrecy",
            ("hill.py", SENT, f"        for _ in range(1 + self.troops):\n    {SENT}"),
            "number of face-down",
        ),
        (
            "secrecy",
            ("hill.py", "range(4)", "range(1 + max(s.sent or 1 for s in state.sides.values()) * 3)"),
            "by its offers",
        ),
        ("secrecy", (*ONE_EXAMPLE, *LEAK), r"by view"),
        ("secrecy", ("__init__.py", "ticks=", "# ticks=", *LEAK), r"by view"),
        (
            "secrecy",
            (*ONE_EXAMPLE, "hill.py", 'editable = ("troops",)', ""),
            "No secret came out in two ways",
        ),
        (
            "decide changes nothing",
            (
                "hill.py",
                "        for side in state.sides if",
                "        state.hour += 1\n        for side in state.sides if",
            ),
            r"SendTroops.candidates \(hill.py",
        ),
        (
            "decide changes nothing",
            ("hill.py", "troops=troops, roll=roll", "troops=troops, roll=__import__('random').randint(1, 6)"),
            "Fight.decide .* takes its luck from elsewhere",
        ),
        ("decide changes nothing", ("hill.py", "yield TroopsSent", "return TroopsSent"), "SendTroops"),
        (
            "bots finish",
            (
                "hill.py",
                "describe(self, state: State) -> str:\n        troops",
                "other(self, state):\n        troops",
            ),
            r"HillStormed \(hill.py, line \d+\) .* needs a `describe`",
        ),
        (
            "names are declared",
            ("hill.py", '"too_few_troops", "R-1"', '"too_few_troops", "R-33"'),
            "with R-33",
        ),
        ("decide changes nothing", MUTATION, r"SendTroops.decide \(hill.py, line \d+\).*sides.\w+.points"),
        ("decide changes nothing", ("hill.py", "totals = {}", "totals, state.hour = {}, 9"), "Fight.decide"),
        (
            "decide changes nothing",
            ("state.py", "    return View(", "    state.hour += 1\n    return View("),
            "view",
        ),
        (
            "replay equals live state",
            MUTATION,
            r"sent send_troops.*differs from a replay: game.sides.\w+.points",
        ),
        (
            "replay equals live state",
            ("hill.py", "self.troops > side.troops", "False"),
            "more troops than it has",
        ),
        (
            "offers are accepted",
            ("hill.py", "self.troops > side.troops", "dice.roll(1, 'a', self.side, f'h{state.hour}')[0] < 3"),
            "SendTroops .* then refused",
        ),
        (
            "random rulings",
            (
                "hill.py",
                "side.troops - self.troops, None",
                "side.troops - {side.sent or 0: self.troops}[self.troops], None",
            ),
            r"evolve \(hill.py, line \d+\) raised KeyError",
        ),
        ("bots finish", ("bots.py", '"end_campaign"', '"pause_clock"'), r"play \(bots.py.*end_campaign"),
        (
            "names are declared",
            ("hill.py", '"fight"', '"take_back"'),
            "Fight .* 'take_back', which is in use",
        ),
        (
            "changes are declared",
            ("__init__.py", "ticks=", 'changes={"troops_sent": ()}, ticks='),
            r"TroopsSent .* changes sides\.\w+\.\w+: add that",
        ),
        (
            "changes are declared",
            ("__init__.py", "ticks=", 'changes={"sent": ()}, ticks='),
            "should be the tag of an event",
        ),
        ("offers are accepted", HALF_A_PIECE_ORDER, "SendTroops needs a `candidates_for`"),
        ("offers are accepted", UNNOTED_READ, "other actions than its rules give: send_troops"),
        ("names are declared", ("hill.py", '("R-1",)', '("R-9",)'), "TroopsSent .* cites R-9"),
        ("names are declared", ("hill.py", "only(self.side)", "only('west')"), "side:west, which is no side"),
        ("names are declared", ("rules.toml", "too_few_troops", "other"), "'too_few_troops': add it"),
    ],
)
def test_a_fault_is_found_and_placed(edited, check, edit, told):
    assert re.search(told, run_check(check, edited(*edit)).fault or "it passed")


@pytest.mark.parametrize(("edit", "check"), [(LEAK, "secrecy"), (MUTATION, "decide changes nothing")])
def test_the_command_exits_1_naming_the_check(edited, monkeypatch, edit, check):
    monkeypatch.setitem(installed(), "skirmish", edited(*edit))
    result = CliRunner().invoke(app, ["ruleset", "check", "skirmish"])
    assert (result.exit_code, f"FAILED  {check}: " in result.stdout, check in result.stderr) == (
        1,
        True,
        True,
    )


def test_one_example_of_an_editable_number_is_enough(edited):
    assert run_check("secrecy", edited(*ONE_EXAMPLE)) == ("secrecy", None, None)


def test_an_action_that_was_never_tried_is_named(edited):
    result = run_check("offers are accepted", edited("hill.py", "range(4)", "()"))
    assert (result.fault, result.untried) == (None, "Random play never came to send_troops.")
