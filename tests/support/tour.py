"""Random play that goes out of its way to reach each of a ruleset's actions.

It looks for the way in memory, which is quick. The same seed gives a server the same dice, so one can follow.
"""

from itertools import cycle
from random import Random

from rules.engine.play.offers import offers
from rules.tables.replacing import slots_of
from rules.testing.random_play import play_on, vary
from tests.support import new_campaign, plain
from tests.support.memory import Game
from tests.support.random_play import busy_seats, seats_of
from tests.support.remote import Campaign

GAMES, MOVES = 12, 400
# Nobody defends it, and the Pact's marines stand in its hex, so it can be captured.
_LOST_PORT = {"id": "lost-port", "name": "Lost Port", "side": "nato", "kind": "port", "hex": "N3820"}
_AT_THE_BORDER = {
    "stacks": {"prussia": {"germany": {"infantry": 18}}, "minsk": {"ussr": {"infantry": 8}}},
    "settings": {"stacking_limit": 20},
}
# Where random play on the sample does not come to every action: another scenario, and what to do most.
DETOURS = {
    "arctic-strike": [
        ({"settings": {"flight_roll": "by_staff"}}, ()),
        ({}, ("start_transit", "end_player_turn")),
        ({}, ("report_losses",)),
    ],
    "global-war": [({}, ()), (_AT_THE_BORDER, ("declare_overrun", "roll_attack", "counterattack"))],
    "homebrew": [({}, ()), ({"settings": {"rules_wait_for_dice": True}}, ())],
    "next-war": [({"sites": [*new_campaign("next-war")["scenario"]["sites"], _LOST_PORT]}, ())],
    "north-german-plain": [
        (
            plain.scenario(
                plain.pact("tanks", "0604", "sw", "regiment", strengths=(19, 6)),
                *(plain.nato(key, "0505") for key in ("left", "right")),
                nato_pools={"air": 9},
                disengagement={},
                turns=9,
            ),
            (),
        )
    ],
}


class Tour:
    def __init__(self, http, ruleset, seed, **scenario):
        self._setup = {"ruleset": ruleset, "dice_seed": f"tour {seed}", **scenario}
        self._http, self._campaign, self._unsent = http, None, []
        self.game, self.random = Game(**self._setup), Random(seed)
        self.seats = busy_seats(seats_of(self.game))
        for name, slot in list(slots_of(self.game.ruleset).items())[:1]:  # So that there is one to put aside.
            self._unsent = [
                ("umpire", "load_table", {"name": name, "table": slot.stand_in.model_dump(mode="json")})
            ]
            self.game.act(*self._unsent[0])

    @property
    def campaign(self):
        """On the server, where the game has got to."""
        self._campaign = self._campaign or Campaign(self._http, **self._setup)
        while self._unsent:
            self._campaign.act(*self._unsent.pop(0))
        return self._campaign

    def offer(self, kinds):
        """A seat, one of these actions and its data, if any can be taken now. Players come before umpires."""
        state = self.game.campaign
        for kind in kinds:
            for seat in sorted(self.seats, key=lambda name: state.seats[name].role == "umpire"):
                if found := offers(self.game.moment(), state.seats[seat], kind):
                    return seat, kind, vary(self.random, kind.editable, self.random.choice(found).data)
        return None

    def play_on(self, preferred=()):
        move = play_on(self.game, self.random, self.seats, preferred, 0.06 * any(self.game.ruleset.ticks(1)))
        self._unsent += [move[:3]] if move else []
        return move

    def follow(self, seat):
        """Plays in memory what the seat has just sent to the server, and gives that."""
        (event,) = self.campaign.read("umpire", "events", after=len(self.game.log), limit=1)["events"]
        self.game.act(seat, event["input"]["type"], event["input"]["data"])
        return event["input"]


def stops(http, ruleset):
    """A tour, a seat, an action and its data, once for each action. Send it, then call `follow`."""
    left = [kind for kind in Game(ruleset).ruleset.actions if kind.sendable() and not kind.from_file]
    for seed, (scenario, preferred) in zip(range(GAMES), cycle([*DETOURS.get(ruleset, ()), ({}, ())])):
        tour = Tour(http, ruleset, seed, **scenario)
        for _ in range(MOVES):
            if found := tour.offer(left):
                left.remove(found[1])
                yield tour, *found
            elif not left or not tour.play_on(preferred):
                break
        if not left:
            return
    raise AssertionError(f"Play never came to {[kind.tag for kind in left]}")
