import pytest

from tests.support.arctic import COMMANDOS, NORD, RIFLES, end_turn, fight, group, order, refused


def rally(game, *dice, battlegroup=NORD):
    return order(game, "rally_battlegroup", battlegroup, dice=dice)[0].data


@pytest.mark.parametrize(
    ("hours_fought", "dice", "result"),
    [
        (0, [4, 4], "success"),
        (0, [4, 5], "failure"),
        (0, [5, 6], "failure"),
        (0, [6, 6], "blunder"),
        (2, [3, 4], "success"),
        (2, [4, 4], "failure"),
        (3, [3, 3], "success"),
        (3, [3, 4], "failure"),
        (3, [5, 6], "blunder"),
    ],
)
def test_a_command_roll_is_made_against_the_modified_value(game, hours_fought, dice, result):
    """AS-15, AS-19"""
    fight(game, hours=hours_fought)
    assert order(game, "roll_command", dice=dice)[0].data.result == result


def test_twelve_is_a_blunder_whatever_the_value(game):
    """AS-19"""
    rolled = order(game, "roll_command", cv=10, modifier=2, dice=[6, 6])[0].data
    assert (rolled.needed, rolled.result) == (12, "blunder")


def test_losses_are_taken_by_count_or_by_name(game):
    order(game, "report_losses", vehicles=2, units={"leopard 1": 1, "M109": 1, "Rifle platoon": 3})
    nord = group(game)
    assert (nord["losses"], nord["units_lost"], nord["units"]["Leopard 1"]["lost"]) == (
        {"vehicles": 3, "infantry": 3},
        7,
        1,
    )


@pytest.mark.parametrize(
    ("losses", "code"),
    [
        ({"vehicles": 3}, "too_many_lost"),
        ({"units": {"Leopard 1": 3}}, "too_many_lost"),
        ({"units": {"M109": 2, "m109": 1}}, "too_many_lost"),
        ({"units": {"Tiger": 1}}, "unknown_unit"),
        ({"vehicles": 0}, "nothing_lost"),
    ],
)
def test_no_more_can_be_lost_than_is_left(game, losses, code):
    order(game, "report_losses", vehicles=10)
    assert refused(game, "report_losses", **losses)[0] == code


def test_reaching_the_breakpoint_prompts_a_test_but_breaks_nothing(game):
    """AS-20"""
    order(game, "report_losses", vehicles=11)
    assert not group(game)["break_test_due"]
    order(game, "report_losses", infantry=1)
    assert (group(game)["break_test_due"], group(game)["broken"]) == (True, False)
    order(game, "pass_break_test")
    assert not group(game)["break_test_due"]
    order(game, "report_losses", infantry=1)
    assert group(game)["break_test_due"]


@pytest.mark.parametrize(("to", "table"), [({}, "lappland"), ({"to": "road-south"}, "road-south")])
def test_a_broken_battlegroup_goes_at_once_to_a_rear_table_of_its_side(game, to, table):
    """AS-20"""
    assert refused(game, "break_battlegroup", to="kola") == ("not_a_rear_table", "AS-20")
    order(game, "break_battlegroup", **to)
    assert (group(game)["broken"], group(game)["table"]) == (True, table)


def test_a_broken_battlegroup_cannot_move_or_fight(game):
    """AS-20"""
    order(game, "break_battlegroup")
    fight(game)  # The hour in which it broke.
    assert {
        refused(game, "report_combat", hour=2),
        refused(game, "start_transit", to="bjerkvik"),
        refused(game, "fire_mission", unit="M109", table="lappland"),
        refused(game, "move_recce", unit="Jeger patrol", turn=1),
    } == {("broken", "AS-20")}


@pytest.mark.parametrize(("hours_fought", "needed"), [(0, 4), (2, 3)])
@pytest.mark.parametrize("over", [0, 1])
def test_cv_8_rallies_on_4_with_three_loris_and_on_3_with_one(game, hours_fought, needed, over):
    """AS-21"""
    fight(game, hours=hours_fought)
    order(game, "break_battlegroup")
    assert group(game)["rallies_on"] == needed
    rally(game, 1, needed + over - 1)
    assert group(game)["broken"] is bool(over)


@pytest.mark.parametrize("table", ["lappland", "tromso-lyngen"])
def test_there_is_one_try_a_turn(game, table):
    """AS-21"""
    order(game, "break_battlegroup")
    rally(game, 6, 6)
    game.bell()
    end_turn(game, "bjerkvik")
    assert refused(game, "rally_battlegroup") == ("already_tried", "AS-21")
    end_turn(game, table)
    assert rally(game, 1, 1).rallied


def test_a_co_is_replaced_only_once(game):
    """AS-21"""
    assert refused(game, "replace_co") == ("has_co", "AS-21")
    for action in ("lose_co", "replace_co", "lose_co"):
        order(game, action)
    assert refused(game, "replace_co") == ("already_replaced", "AS-21")
    assert refused(game, "roll_command") == ("no_co", "AS-21")


def test_with_no_co_another_friendly_co_rallies_on_its_own_value(game):
    """AS-21"""
    fight(game, hours=3)
    order(game, "break_battlegroup")
    assert game.refusal(COMMANDOS, "rally_battlegroup", battlegroup=NORD, by=COMMANDOS).code == "has_co"
    order(game, "lose_co")
    assert refused(game, "rally_battlegroup") == ("no_co", "AS-21")
    assert refused(game, "rally_battlegroup", by=COMMANDOS)[0] == "forbidden"
    assert game.refusal(RIFLES, "rally_battlegroup", battlegroup=NORD, by=RIFLES).code == "cannot_rally"
    (rolled,) = game.act(COMMANDOS, "rally_battlegroup", battlegroup=NORD, by=COMMANDOS, dice=[2, 2])
    assert (rolled.data.needed, group(game)["broken"]) == (4, False)


def test_regrouping_costs_one_cv_once_and_each_modifier_is_listed(game):
    """AS-22"""
    fight(game, hours=2)
    for _ in range(2):
        order(game, "break_battlegroup")
        rally(game, 1, 1)
    nord = group(game)
    assert [(each["value"], each["rule"]) for each in nord["modifiers"]] == [(-1, "AS-15"), (-1, "AS-22")]
    assert (nord["command_modifier"], nord["command_value"]) == (-2, 6)
