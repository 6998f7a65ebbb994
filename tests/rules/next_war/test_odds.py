"""The odds are those of what an action does: worked by hand, and by throwing every fall of its dice."""

import json
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from rules.dice import TRIAL_SEED, Dice
from rules.next_war.odds import COMBATS
from rules.next_war.state import SIDES
from tests.support.next_war import War, chances

PORT, FIELD = "N3020", "N3321"


def overall(war, action, **fields):
    return [chances(each) for each in war.ask("pact-staff", "odds", action=action, data=fields)["overall"]]


def every_fall(war, action, **fields):
    """The action's events for each way that real dice can fall, with its chance."""
    campaign, order = war.campaign, COMBATS[action].model_validate_json(json.dumps(war.now | fields))
    falls, open_ended = [], [()]
    while open_ended:
        dice = Dice(TRIAL_SEED, campaign.ledger, faces := open_ended.pop())
        events = list(order.decide(campaign.game, campaign.seats["umpire"], dice))
        if more := [roll for roll in dice.collect()[0] if not roll.entered]:
            open_ended += [faces + each for each in product(range(1, 7), repeat=len(more[0].faces))]
        else:
            falls.append((events, Fraction(1, 6 ** len(faces))))
    return falls


def tally(falls, outcome):
    counts = Counter()
    for events, chance in falls:
        counts[outcome(events)] += chance
    return dict(counts)


def of(events, tag):
    return [event for event in events if event.tag == tag]


def fate(left):
    def outcome(events):
        lost = sum(hit.steps for hit in of(events, "ship_hit"))
        return "sunk" if lost == left else "a step lost" if lost else "unharmed"

    return outcome


def spotted(pieces):
    war = War("pact", pieces)
    war.order("search_ships", 1, targets=["destroyers", "minelayer"])
    return war


def test_flak_that_may_down_the_only_squadron_halves_its_chance_of_a_hit():
    """NW-21: B flak downs one step on 4 to 6. At +15, EW3 is hit on 19 rolls of 36, and sunk on 6."""
    war = spotted({"tu-16": {"naval": 20, "steps": 1}})
    strike = {"squadrons": ["tu-16"], "target": "destroyers"}
    assert chances(war.prospects("strike_ship", **strike)[1]) == {
        "stopped by flak": Fraction(1, 2),
        "a miss": Fraction(17, 72),
        "a step lost": Fraction(19, 72),
    }
    assert overall(war, "strike_ship", **strike) == [
        {"unharmed": Fraction(53, 72), "a step lost": Fraction(95, 432), "sunk": Fraction(19, 432)},
        {"Tu-16": Fraction(1, 2), "none": Fraction(1, 2)},
    ]


def test_flak_that_downs_the_leader_weakens_the_attack_and_its_critical_hit():
    """NW-21: half the time it is at +15, and half at +40, where 34 rolls hit and 15 sink."""
    war = spotted({"su-17": {"naval": 25, "steps": 1}, "tu-16": {"naval": 20}})
    _, shot, critical = war.prospects("strike_ship", squadrons=["su-17", "tu-16"], target="destroyers")
    assert chances(shot)["a step lost"] == Fraction(34 + 19, 72)
    assert chances(critical)["sunk"] == Fraction(34 * 15 + 19 * 6, (34 + 19) * 36)


@pytest.mark.parametrize(
    ("pieces", "squadrons", "nearby"),
    [
        (
            {
                "tu-16": {"naval": 6, "steps": 1},
                "su-17": {"naval": 3, "steps": 1},
                "minelayer": {"flak": "A"},
            },
            ["tu-16", "su-17"],
            [],
        ),
        ({"tu-16": {"naval": 4}, "u-boat": {"flak": "A"}, "destroyers": {"steps": 1}}, ["tu-16"], ["u-boat"]),
        ({"tu-16": {"steps": 1}}, ["tu-16", "su-17"], []),  # The Su-17 cannot attack ships.
        ({"destroyers": {"flak": None}}, ["tu-16"], []),
    ],
)
def test_a_naval_air_attack_has_the_odds_of_its_dice(pieces, squadrons, nearby):
    """NW-9, NW-21"""
    war, strike = spotted(pieces), {"squadrons": squadrons, "target": "destroyers", "nearby": nearby}
    war.order("set_depth", ship="u-boat", submerged=False)
    falls, (ship, *flak) = every_fall(war, "strike_ship", **strike), overall(war, "strike_ship", **strike)
    pool = war.campaign.game.squadrons

    def shot(events):
        made = of(events, "ship_attacked")
        return "stopped by flak" if not made else "a step lost" if made[0].hit else "a miss"

    def downed(events):
        hits = of(events, "squadron_hit")
        lost = [
            key
            for key in squadrons
            if sum(h.halves for h in hits if h.squadron == key) == pool[key].halves_left
        ]
        return " and ".join(pool[key].name for key in lost) or "none"

    assert ship == tally(falls, fate(*war.left("destroyers")))
    assert (flak or [{"none": 1}]) == [tally(falls, downed)]
    assert chances(war.prospects("strike_ship", **strike)[-2]) == tally(falls, shot)


def test_a_naval_attack_has_the_odds_of_its_dice():
    """NW-9: at +15, EW3 is hit on 19 rolls of 36, and sunk on 6."""
    war, shot = spotted({}), {"ships": ["cruiser", "missile-boats"], "target": "destroyers"}
    expected = {"unharmed": Fraction(17, 36), "a step lost": Fraction(95, 216), "sunk": Fraction(19, 216)}
    assert overall(war, "fight_at_sea", **shot) == [expected]
    assert tally(every_fall(war, "fight_at_sea", **shot), fate(3)) == expected


def test_a_better_pilot_aborts_less_often():
    """NW-6: at +0, the rolls give 0, 1 and 2 half steps 3, 12 and 21 times, or with a DRM 1, 2 and 3 half
    steps 9, 24 and 3 times. So he is worse off in 21 × 9 falls, and ties in 12 × 9 + 21 × 24."""
    war = War("air", {"f-15": {"air": 12}})
    (aborts,) = overall(war, "fight_in_the_air", squadrons=["f-15"], enemies=["mig-23-a"], pilot_drm=1)
    assert aborts["NATO"] == Fraction(189 + 612 // 2, 1296)


def test_an_abort_has_the_odds_of_its_dice_when_a_group_has_little_to_lose():
    """NW-6"""
    war = War("air", {"su-17": {"steps": 1}})
    fight = {"squadrons": ["f-15"], "enemies": ["su-17"], "enemy_pilot_drm": 3}
    falls = every_fall(war, "fight_in_the_air", **fight)
    assert overall(war, "fight_in_the_air", **fight) == [tally(falls, lambda events: SIDES[events[0].aborts])]


def test_a_sweep_has_the_odds_of_its_dice():
    """NW-10: half of the sweeps fail at −1, and mines of level 3 strike on 8 rolls of 36."""
    war, sweep, cleared = War(), {"ship": "sweepers", "hex": FIELD}, "passes, and clears a level"

    def outcome(events):
        return (
            cleared if events[0].passed else "fails, and loses a step" if of(events, "ship_hit") else "fails"
        )

    expected = {"fails, and loses a step": Fraction(1, 9), "fails": Fraction(7, 18), cleared: Fraction(1, 2)}
    assert overall(war, "sweep_mines", **sweep) == [expected]
    assert tally(every_fall(war, "sweep_mines", **sweep), outcome) == expected


@pytest.mark.parametrize(
    ("action", "fields", "found"),
    [
        ("search_ships", {"targets": ["destroyers"]}, Fraction(1, 2)),
        ("move_ships", {"ships": ["cruiser"], "to": PORT}, Fraction(1, 2)),
        ("move_ships", {"ships": ["cruiser"], "to": "N3520", "search_zone": True}, Fraction(1, 2)),
        ("move_ships", {"ships": ["cruiser"], "to": PORT, "search_zone": True}, Fraction(3, 4)),
    ],
)
def test_searches_have_the_odds_of_their_dice(action, fields, found):
    """NW-20"""
    war, expected = War(), {"not spotted": 1 - found, "spotted": found}
    falls = every_fall(war, action, **fields)
    assert overall(war, action, **fields) == [expected]
    assert tally(falls, lambda events: "spotted" if events[-1].spotted else "not spotted") == expected


def test_no_odds_are_given_for_mines_or_searches_that_are_not_rolled():
    """NW-10, NW-20"""
    war = War("pact", {"sweepers": {"hex": FIELD}})
    war.order("search_ships", 1, targets=["cruiser"])
    for move in (
        {"ships": ["sweepers"], "to": FIELD},
        {"ships": ["cruiser"], "to": PORT, "search_zone": True},
    ):
        assert len(every_fall(war, "move_ships", **move)) == 1
        answer = war.ask("pact-staff", "odds", action="move_ships", data=move)
        assert answer == {"prospects": [], "overall": [], "notes": ["Nothing is rolled."]}


def test_ships_that_disengage_into_mines_are_told_the_risk():
    """NW-10, NW-20: mines of level 3 strike on 8 rolls of 36."""
    war, away = spotted({}), {"ships": ["cruiser"], "to": FIELD}
    war.order("fight_at_sea", 1, 1, ships=["cruiser"], target="destroyers")
    falls, expected = (
        every_fall(war, "disengage_ships", **away),
        {"safe": Fraction(7, 9), "a step lost": Fraction(2, 9)},
    )
    assert [chances(each) for each in war.prospects("disengage_ships", **away)] == [expected]
    assert tally(falls, lambda events: "a step lost" if of(events, "ship_hit") else "safe") == expected
