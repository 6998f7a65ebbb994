"""An umpire who plays learns nothing of the other side from a ruling's preview or refusal."""

from random import Random

import pytest

from rules.engine.log.codec import codec_for
from rules.registry import installed
from tests.support import next_war, playing_umpires
from tests.support.arctic import RIFLES, contest, small_decks
from tests.support.global_war import AXIS, War, fleet
from tests.support.memory import Game, attempt
from tests.support.random_play import any_way, busy_seats, play_on, random_ruling, seats_of

LONGEST_LOG = 90  # Rulings on longer ones are only slower.


class Twins:
    """Two campaigns that differ only in what one side does face down."""

    def __init__(self, ruleset, side, random):
        self.ruleset, self.side, self.random, self.secret_actions = ruleset, side, random, set()
        (self.rival,) = set(playing_umpires(ruleset)) - {f"{side}-umpire"}
        self.begin()

    def begin(self):
        by_staff = {"settings": {"flight_roll": "by_staff"}} if self.ruleset == "arctic-strike" else {}
        self.pair = [Game(self.ruleset, seats=playing_umpires(self.ruleset), **by_staff) for _ in range(2)]

    def play(self):
        """It begins afresh once the twins have parted in the open."""
        first, second = self.pair
        seats = [name for name in busy_seats(seats_of(first)) if not name.endswith("-umpire")]
        played = play_on(first, self.random, seats, self.secret_actions if self.random.random() < 0.3 else ())
        if played and not self._played_otherwise(*played):
            attempt(second.act, *played[:3])
        if not (played and self._look_alike() and len(first.log) < LONGEST_LOG):
            self.begin()
            self.play()

    def _played_otherwise(self, seat, action, data, events):
        second, codec = self.pair[1], codec_for(installed()[self.ruleset])
        if events[0].audience != f"side:{self.side}":
            return False
        self.secret_actions.add(action)
        if events[0].seal and self.random.random() < 0.5:  # Its reveal would part them.
            return False
        before = codec.copy(second.campaign)
        if faces := [self.random.randint(1, 6) for roll in events[0].dice for _ in roll.faces]:
            attempt(second.act, seat, action, data, faces)
        else:
            any_way(second, self.random, seat, codec.actions[action])
        if not (alike := self._look_alike()):
            second.campaign = before
            del second.log[before.seq :]
        return alike

    def _look_alike(self):
        one, other = ([(e["seq"], e["data"]) for e in twin.seen_by(self.rival)] for twin in self.pair)
        return one == other and len({len(twin.log) for twin in self.pair}) == 1


@pytest.mark.parametrize("ruleset", [name for name, ruleset in installed().items() if ruleset.keeps_secrets])
@pytest.mark.parametrize("seed", range(2))
def test_random_rulings_are_answered_alike_whatever_the_secrets(ruleset, seed):
    random, differing = Random(seed), 0
    twins = Twins(ruleset, list(playing_umpires(ruleset).values())[seed % 2]["side"], random)
    for _ in range(1500):
        twins.play()
        seen, differs = twins.pair[0].seen_by(twins.rival), twins.pair[0].view() != twins.pair[1].view()
        if not any(event["input"] for event in seen) or not (differs or random.random() < 0.1):
            continue
        orders = random_ruling(random, seen)
        one, other = (attempt(twin.preview, twins.rival, orders) for twin in twins.pair)
        assert repr(one) == repr(other)
        if random.random() < 0.3 or not differs:
            results = [attempt(twin.act, twins.rival, "issue_ruling", orders) for twin in twins.pair]
            refusals = [str(each) for each in results if isinstance(each, Exception)]
            assert len(set(refusals)) < 2
            if (
                len(refusals) == 1
            ):  # That a secret is in the way is all that the umpire learns, and was warned.
                assert "other side's secrets" in refusals[0]
                assert "other side's secrets" in one.doubts[-1]
        if (differing := differing + differs) == 80:
            break
    assert differing == 80


def test_an_overturn_that_a_secret_hand_forbids_does_not_name_the_card():
    game = Game(seats=playing_umpires(), sides=small_decks()).start()
    contest(game, "bodo", 1, 1)
    game.act("pact-staff", "assign_air_card", hour=1, card="pact-close", battlegroup=RIFLES)
    game.act(RIFLES, "lose_aircraft", card="pact-close", hour=1)
    game.act("nato-umpire", "issue_ruling", reason="It got away", void=[game.last_action])
    overturn = {"overturn": game.last_action}
    game.bell()
    contest(game, "bodo", 1, 1)
    harmless = game.preview("nato-umpire", overturn)
    game.act("pact-staff", "assign_air_card", hour=2, card="pact-close", battlegroup=RIFLES)
    assert "pact-close" in game.preview("umpire", overturn).broken[0]
    preview = game.preview("nato-umpire", overturn)
    assert (preview, preview.broken, preview.provisional) == (harmless, [], True)
    assert preview.doubts[0].startswith("It may be refused")
    assert game.refusal("nato-umpire", "issue_ruling", overturn, reason="It was lost").detail == (
        "The corrected history does not fit the other side's secrets. Ask an umpire with no side."
    )


def test_a_fleet_that_a_ruling_leaves_unsealed_is_not_shown_by_a_search():
    fleets = {
        "raider": fleet("germany", "north-sea", surface_a=2),
        "home": fleet("commonwealth", "north-sea", surface_a=3),
    }
    war = War(fleets=fleets, settings={"spotting": True}, seats=playing_umpires("global-war"))
    war.until("axis", "naval")
    (sealed,) = [event.action for event in war.events("fleet_sealed") if event.data.fleet == "home"]
    war.order(AXIS, "end_phase", side="axis", phase="naval")
    search = {"type": "attack_fleet", "data": {"turn": 1, "fleet": "raider", "target": "home"}, "dice": [1]}
    orders = {"insert": [{"before": war.last_action, **search}], "later_actions": "keep"}
    war.act("umpire", "issue_ruling", reason="Never sealed", void=[sealed], later_actions="keep")
    assert "turned over" in str(war.preview("umpire", orders))
    assert "would open a secret" in str(attempt(war.preview, "axis-umpire", orders))


def test_an_umpire_who_plays_rules_on_a_reveal_of_their_own_sides():
    war = next_war.War(seats=playing_umpires("next-war"))
    war.order("break_down", by="pact-staff", unit=next_war.POLES)
    assert war.events("cadre_revealed")
    war.act("pact-umpire", "issue_ruling", reason="Too soon", void=[war.last_action])
    again = {"before": war.last_action, "type": "break_down", "data": {**war.now, "unit": next_war.POLES}}
    assert war.preview("pact-umpire", {"insert": [again]}).differences
    war.act("pact-umpire", "issue_ruling", reason="It was not", overturn=war.last_action)
