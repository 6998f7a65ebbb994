import pytest

from rules.engine.log.codec import codec_for
from rules.engine.play.trials import try_out
from tests.support.global_war import War, german

BRITISH = {"commonwealth": {"infantry": 1}}


def costs(war, origin, to, **more):
    data = {"turn": 1, "origin": origin, "to": to, "units": war.units(origin), **more}
    action, before = codec_for(war.ruleset).read_request("move_units", data, ""), war.snapshot()
    found = try_out(war.listed, war.campaign, war.campaign.seats["umpire"], action).costs
    assert war.snapshot() == before
    return found


@pytest.mark.parametrize(
    ("to", "told"),
    [
        ("kiel", []),
        ("paris", []),
        ("brussels", ["This violates Belgium, which the Allies may then enter freely."]),
        (
            "ankara",
            [
                "This violates Turkey, which the Allies may then enter freely.",
                "USSR may then enter limited war.",
                "USA may then enter limited war with Germany and Italy.",
            ],
        ),
        ("vladivostok", ["USSR will go to full war.", "USA will go to limited war with Japan."]),
    ],
)
def test_an_axis_move_tells_whom_it_lets_into_the_war(to, told):
    """GW-8, GW-14, GW-15"""
    assert costs(War(stacks={"berlin": german(infantry=1)}).until("axis", "land"), "berlin", to) == told


def test_an_allied_move_tells_each_centre_that_it_forfeits():
    """GW-8"""
    war = War(stacks={"london": BRITISH}).until("allies", "land")
    assert costs(war, "london", "stockholm", through=["oslo"], forfeit="suez") == [
        "This violates Norway, so Suez will count for the Axis in the victory count.",
        "Norway turns pro-Axis unless an Allied land point stays there.",
        "This violates Sweden, so Gibraltar will count for the Axis in the victory count.",
        "Sweden turns pro-Axis unless an Allied land point stays there.",
    ]


def test_a_country_that_is_already_violated_costs_nothing_more():
    """GW-8"""
    war = War(stacks={"berlin": german(infantry=1), "kiel": german(infantry=1), "london": BRITISH})
    war.until("axis", "land").move("kiel", "prussia", through=["stockholm"])
    assert costs(war, "berlin", "stockholm", through=["paris"]) == []
    war.move("berlin", "kiel")
    assert costs(war.until("allies", "land"), "london", "stockholm") == []
