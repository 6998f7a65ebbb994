"""The declared codes are those that the source raises: none is missing, and none is left over."""

import ast

import pytest

from api.error_codes import PROBLEM_CODES
from campaigns.receipts import IdReused
from rules.engine.campaign import ClockStatus
from rules.engine.refusal_codes import REFUSAL_CODES
from rules.registry import installed
from tests.support import CHECKOUT

CODE_AT = {"Refused": 0, "look_up": 0, "ProblemError": 1}
GAMES = {
    name: {*(CHECKOUT / each.package.replace(".", "/")).rglob("*.py")} for name, each in installed().items()
}


def raised_in(files):
    found = set()
    for node in (node for file in files for node in ast.walk(ast.parse(file.read_bytes()))):
        if isinstance(node, ast.Call) and (name := getattr(node.func, "id", None)) in CODE_AT:
            code = node.args[CODE_AT[name]]
            if isinstance(code, ast.Constant):
                found.add(f"unknown_{code.value}" if name == "look_up" else code.value)
    return found


@pytest.mark.parametrize("ruleset", GAMES)
def test_a_ruleset_declares_its_own(ruleset):
    assert set(installed()[ruleset].refusal_codes) == raised_in(GAMES[ruleset]) - set(REFUSAL_CODES)


def test_the_engine_declares_its_own_and_the_kits():
    of_clock = {f"clock_{status}" for status in ClockStatus if status is not ClockStatus.ENDED}
    files = {*(CHECKOUT / "rules").rglob("*.py")}.difference(*GAMES.values())
    assert set(REFUSAL_CODES) == raised_in(files) | of_clock | {"forbidden"}


def test_the_server_declares_its_own():
    files = (file for package in ("api", "campaigns", "web") for file in (CHECKOUT / package).rglob("*.py"))
    assert set(PROBLEM_CODES) == raised_in(files) - set(REFUSAL_CODES) | {IdReused().code}
