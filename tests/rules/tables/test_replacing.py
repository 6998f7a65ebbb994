import re

import pytest

from rules.malformed import Malformed
from rules.refusals import Forbidden, Refused
from rules.tables import Slot
from tests.support.memory import Game
from tests.support.tables import LAND, ONE_DIE, SHIPPED, read, shipped

SLOT = Slot(LAND, rule="NW-4")


def test_an_owners_file_is_read_in_the_stand_ins_terms():
    table = SLOT.fitted(read("Roll,1,2\n2-6,d,d\n7-14,a2,-", SLOT))
    assert (table.dice, table.axis, table.modifiers, table.stand_in) == ("2d6", "ratio", "plus_hurts", False)
    assert (table.rows[-1], table.effects) == (("A2", "-"), LAND.effects)


def test_a_result_of_the_owners_own_needs_its_effect():
    file = "Roll,1:1\n1-3,D2\n4-6,-"
    with pytest.raises(Malformed, match=r"row 2, column B \(1:1\): 'D2' is an unknown result"):
        read(file, SLOT)
    with pytest.raises(Refused, match="cannot apply D2"):
        SLOT.fitted(read(f"Results,-,D2\n{file}", SLOT))
    table = SLOT.fitted(read(f"Results,-,D2\nEffect,D2,defender steps 2\n{file}", SLOT))
    assert table.effects == {"D2": {"defender_steps": 2}}


def test_a_ruleset_may_rank_any_result_that_it_can_read():
    slot = Slot(LAND, merit=lambda code: (int(code[1:]),) if re.fullmatch(r"D\d+", code) else None)
    assert read("Roll,1:1\n1,D10\n2-6,d9", slot).results == ("D9", "D10")


@pytest.mark.parametrize(
    ("slot", "changes", "field"),
    [
        (Slot(LAND, dice=("2d6",)), {}, "table.dice"),
        (SLOT, {"axis": "name"}, "table.axis"),
        (SLOT, {"modifiers": "plus_helps"}, "table.modifiers"),
        (SLOT, {"effects": {"D": {"morale": 1}}}, "table.effects.D"),
        (SLOT, {"effects": {"D": {"defender_steps": -1}}}, "table.effects.D"),
        (Slot(read(ONE_DIE)), {"effects": {}}, "table.results"),
    ],
)
def test_a_table_that_the_rules_could_not_use_is_refused_with_the_field_named(slot, changes, field):
    with pytest.raises(Refused, match=f"^{field}: "):
        slot.fitted(LAND.revised(**changes))


@pytest.mark.parametrize(("ruleset", "name"), SHIPPED)
def test_an_umpire_replaces_a_stand_in_by_an_event_and_can_go_back(ruleset, name):
    game, ours = Game(ruleset), shipped(ruleset, name)
    own = ours.revised(title="Ours at home", stand_in=False).model_dump(mode="json")
    assert isinstance(game.refusal("hall", "load_table", name=name, table=own), Forbidden)
    (event,) = game.act("umpire", "load_table", name=name, table=own)
    assert "'Ours at home', which passes the audit" in event.text
    assert (game.ask("hall", "show_table", name=name), game.view("hall")["tables"][name]["stand_in"]) == (
        own,
        False,
    )
    game.act("umpire", "restore_stand_in", name=name)
    assert game.view("hall")["tables"][name]["stand_in"]
    assert game.refusal("umpire", "restore_stand_in", name=name).code == "stand_in_in_force"
