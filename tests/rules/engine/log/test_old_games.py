"""A game that is under way does not depend on today's rules."""

import io
import json
import sys
from dataclasses import replace
from typing import Annotated

import pytest
from pydantic import Field

from rules.engine.log.lenient import reader_of
from rules.engine.log.replay import replay
from rules.engine.log.verification import Verifier
from rules.malformed import Malformed
from rules.north_german_plain.hexes import Hex
from rules.north_german_plain.units import STACKING_LIMIT, STEPS
from rules.registry import installed
from rules.ruleset import Action, Event
from tests.releases.exports import exports_of, read_log
from tests.releases.fixtures import RELEASES, read_text
from tests.support.arctic import group
from tests.support.memory import Game

FIRST = RELEASES[0]


def test_neither_replay_nor_the_invariants_read_a_figure_of_todays_rules(monkeypatch):
    logs = [read_log(read_text(file)) for release in RELEASES for file in exports_of(release)]
    states = [replay(*log) for log in logs]
    packages = tuple(f"{ruleset.package}." for ruleset in installed().values())
    for module in [module for name, module in sys.modules.items() if name.startswith(packages)]:
        for name, value in list(vars(module).items()):
            figures = list(value.values()) if isinstance(value, dict) else [value]
            if name.isupper() and name != "NO_SIDES" and all(type(each) is int for each in figures):
                monkeypatch.delattr(module, name)
    assert [replay(*log) for log in logs] == states
    assert [
        breach for (rules, _), state in zip(logs, states, strict=True) for breach in rules.check(state.game)
    ] == []


def test_a_game_opens_verifies_and_is_ruled_on_after_a_limit_is_lowered(monkeypatch):
    text = read_text(FIRST / "exports" / "north-german-plain.jsonl")
    ruleset, entries = read_log(text)
    before = replay(ruleset, entries)
    assert not Verifier(text.splitlines, io.BytesIO()).verify().rules_changed
    monkeypatch.setitem(STACKING_LIMIT, "nato", 1)
    with pytest.raises(Malformed, match="the limit is 1"):
        Game("north-german-plain")
    assert replay(ruleset, entries) == before
    assert Verifier(text.splitlines, io.BytesIO()).verify().rules_changed
    stricter = replace(ruleset, check=lambda state: ["A stack is over today's limit."])
    game = Game.resumed(stricter, entries[:1])
    pool = {"type": "set_pool", "data": {"side": "nato", "kind": "air", "points": 9}}
    game.act("umpire", "issue_ruling", reason="A miscount", adjust=[pool])
    assert game.campaign.game.sides["nato"].pools["air"] == 9


def test_a_game_keeps_the_figures_that_it_began_with(monkeypatch):
    old = Game()
    monkeypatch.setitem(old.ruleset.figures, "loris", 4)
    new = Game()
    resumed = [Game.resumed(old.ruleset, game.log) for game in (old, new)]
    assert [group(game)["loris"] for game in resumed] == [3, 4]
    assert [list(old.ruleset.check(game.campaign.game)) for game in resumed] == [[], []]


def test_a_setting_beyond_todays_bounds_is_still_offered():
    game = Game()
    game.campaign.game.settings = game.campaign.game.settings.model_copy(update={"transit_turns": 99})
    (offer,) = [each for each in game.state()["allowed_actions"] if each["type"] == "change_settings"]
    assert offer["choices"][0]["settings"]["transit_turns"] == 99


def test_units_keep_the_steps_that_they_were_set_up_with(monkeypatch):
    game = Game("north-german-plain")
    before = game.view()["units"]
    monkeypatch.setitem(STEPS, "battalion", 3)
    monkeypatch.setitem(game.ruleset.figures, "battalion", 3)
    assert Game.resumed(game.ruleset, game.log).view()["units"] == before


def test_what_was_logged_is_held_to_no_bound_or_validator():
    roster = installed()["arctic-strike"].scenario_type.model_fields["battlegroups"].annotation
    unit = {"name": "Gun", "arm": "gun", "count": 5000}
    place = {"side": "x", "table": "y", "kind": "infantry"}
    logged = {"id": "A b", "name": "", **place, "cv": 20, "breakpoint": 0, "units": [unit]}
    (read,) = reader_of(roster)(json.dumps([logged]))
    assert (read.cv, read.units[0].count, read.units[0].calibre_mm) == (20, 5000, None)
    assert reader_of(Hex)('"J5"') == "J5"


class PlanesArrived(Event):
    tag = "planes_arrived"
    squadrons: int

    def evolve(self, state):
        state.sides["nato"].squadrons += self.squadrons

    def describe(self, state):
        return "Planes arrive."


class SendWings(Action):
    tag = "send_planes"
    wings: Annotated[int, Field(le=3)]

    def decide(self, state, seat, dice):
        yield PlanesArrived(squadrons=min(3 * self.wings, 15 - state.sides["nato"].squadrons))


class Later:
    """The same module, a release on: squadrons are sent, not wings, and fewer of them."""

    PlanesArrived = PlanesArrived

    class SendWings(SendWings):
        wings: Annotated[int, Field(le=1)]

        def upcast(self):
            return Later.SendSquadrons.model_construct(squadrons=3 * self.wings)

    class SendSquadrons(Action):
        tag = "send_planes"
        version = 2
        squadrons: int

        def decide(self, state, seat, dice):
            yield PlanesArrived(squadrons=min(self.squadrons, 15 - state.sides["nato"].squadrons))


Later.__name__ = __name__


def test_a_ruling_reads_an_old_version_of_an_action_and_old_clients_still_send_it(game, request):
    def squadrons(number):
        return {"type": "set_squadrons", "data": {"side": "nato", "squadrons": number}}

    earlier, later = (
        replace(game.ruleset, topics=(*game.ruleset.topics, each)) for each in (request.module, Later)
    )
    game = Game.resumed(earlier, game.log)
    game.act("umpire", "issue_ruling", reason="Losses", adjust=[squadrons(5)])
    game.act("umpire", "send_planes", wings=2)
    first = game.last_action
    game.act("umpire", "send_planes", wings=3)
    game = Game.resumed(later, game.log)
    game.act("umpire", "issue_ruling", reason="It was one squadron", amend={first: {"squadrons": 1}})
    assert game.campaign.game.sides["nato"].squadrons == 5 + 1 + 9
    game.act("umpire", "issue_ruling", reason="Losses", adjust=[squadrons(5)])
    (event,) = game.act("umpire", "send_planes", wings=1)
    assert (event.input.version, event.input.data, event.data.squadrons) == (2, {"squadrons": 3}, 3)
    with pytest.raises(Malformed, match=r"data\.squadrons"):
        game.act("umpire", "send_planes")
