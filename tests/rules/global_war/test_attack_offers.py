"""The attacks in a seat's allowed actions (GW-5)."""

from itertools import product

import pytest

from rules.dice import TRIAL_SEED, Dice
from rules.global_war.land_attacks import DeclareAttack
from rules.refusals import Refused
from tests.support.global_war import ALLIES, AXIS, SAMPLE, War, fleet, french, german, nations, soviet

BRITISH, ITALIAN = {"commonwealth": {"infantry": 1}}, {"italy": {"infantry": 2}}
AT_WAR = nations(italy={"war": "full"})


def offered(war, action="declare_attack", seat=AXIS):
    return [
        c for each in war.state(seat)["allowed_actions"] if each["type"] == action for c in each["choices"]
    ]


def accepted(war, seat, hex, stacks):
    campaign, attack = war.campaign, DeclareAttack(turn=1, hex=hex, stacks=stacks)
    try:
        return any(attack.decide(campaign.game, campaign.seats[seat], Dice(TRIAL_SEED, campaign.ledger)))
    except Refused:
        return False


def origins(war):
    return [(each["hex"], *each["stacks"]) for each in offered(war)]


@pytest.mark.parametrize(
    ("cover", "landings"),
    [
        (fleet("germany", "north-sea", asw=1), [("london", "kiel")]),
        (fleet("germany", "kiel", asw=1), []),
        (fleet("germany", "mediterranean", asw=1), []),
        (fleet("usa", "north-sea", asw=1), []),
    ],
)
def test_a_landing_is_offered_from_a_port_under_the_cover_of_ones_own_fleet(cover, landings):
    stacks = {"kiel": german(infantry=3), "ruhr": german(infantry=1), "london": BRITISH}
    war = War(stacks=stacks, fleets={"cover": cover}).until("axis", "combat")
    assert (origins(war), offered(war, seat=ALLIES)) == (landings, [])


def test_a_hex_is_offered_overland_from_each_port_and_from_all_together():
    stacks = {
        "libya": ITALIAN,
        "rome": ITALIAN,
        "kiel": german(infantry=3),
        "suez": BRITISH,
        "gibraltar": BRITISH,
    }
    fleets = {"cover": fleet("italy", "mediterranean", asw=1)}
    war = War(stacks=stacks, fleets=fleets, nations=AT_WAR).until("axis", "combat")
    assert [each[1:] for each in origins(war) if each[0] == "suez"] == [
        ("libya",),
        ("rome",),
        ("kiel",),
        ("libya", "rome", "kiel"),
    ]
    war.order(AXIS, "declare_attack", hex="suez", stacks={"libya": ITALIAN, "kiel": german(infantry=1)})
    left = {"rome": ITALIAN, "kiel": german(infantry=2)}
    assert [each["stacks"] for each in offered(war)] == [{"rome": ITALIAN}, {"kiel": left["kiel"]}, left]


def test_an_ally_at_peace_does_not_keep_an_attack_or_an_overrun_off_the_list():
    """GW-14"""
    war = War(stacks={"ruhr": german(infantry=6) | ITALIAN, "metz": french(infantry=1)}).until("axis", "land")
    assert [each["units"] for each in offered(war, "declare_overrun")] == [german(infantry=6)]
    war.until("axis", "combat")
    assert [each["stacks"] for each in offered(war)] == [{"ruhr": german(infantry=6)}]


def test_a_long_front_does_not_crowd_out_a_landing():
    front = {f"west-{n}": {"adjacent": [f"east-{n}"]} for n in range(70)} | {
        f"east-{n}": {} for n in range(70)
    }
    stacks = {key: (german if "west" in key else soviet)(infantry=1) for key in front}
    war = War(
        hexes=SAMPLE["hexes"] | front,
        stacks=stacks | {"kiel": german(infantry=3), "london": BRITISH},
        fleets={"cover": fleet("germany", "north-sea", asw=1)},
    ).until("axis", "combat")
    assert origins(war) == [*((f"east-{n}", f"west-{n}") for n in range(60)), ("london", "kiel")]


@pytest.mark.parametrize(("side", "seat"), [("axis", AXIS), ("allies", ALLIES)])
def test_every_point_that_may_attack_a_hex_is_in_an_offer(side, seat):
    seas = [key for key, place in SAMPLE["hexes"].items() if place.get("terrain") == "sea"]
    fleets = {f"{nation}-{sea}": fleet(nation, sea, asw=1) for nation, sea in product(("japan", "usa"), seas)}
    stacks = SAMPLE["stacks"] | {"brussels": french(infantry=1) | soviet(infantry=1)}
    war = War(stacks=stacks, fleets=fleets).until(side, "combat")
    points = [(at, nation) for at, force in stacks.items() for nation in force]
    legal = {
        (key, at, nation)
        for key, (at, nation) in product(stacks, points)
        if accepted(war, seat, key, {at: {nation: {"infantry": 1}}})
    }
    assert legal == {
        (each["hex"], at, nation)
        for each in offered(war, seat=seat)
        for at, force in each["stacks"].items()
        for nation in force
    }
    assert len({key for key, at, _ in legal if at not in war.campaign.game.hexes[key].adjacent}) > 1
