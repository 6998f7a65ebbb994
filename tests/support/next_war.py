"""Short ways to say what happens in a game of The Next War."""

from fractions import Fraction

from rules.registry import installed
from tests.support.memory import Game

RIFLES, TANKS, POLES, GUNS = "guards-rifles", "guards-tanks", "polish-mech", "front-artillery"
AMERICANS, GERMANS, RESERVE = "us-armored", "german-mech", "german-reserve"


class War(Game):
    """The sample, in the given phase. `pieces` changes its counters: `{"us-armored": {"ammo": 0}}`."""

    def __init__(self, phase="pact", pieces=None, **scenario):
        sample = installed()["next-war"].sample_campaign()["scenario"]
        forces = {
            force: [each | (pieces or {}).get(each["id"], {}) for each in sample[force]]
            for force in ("units", "squadrons", "ships")
        }
        super().__init__("next-war", **forces | scenario)
        self.until(phase)

    @property
    def now(self):
        return {"turn": self.campaign.game.turn, "phase": self.campaign.game.phase}

    def until(self, *phases):
        for phase in phases:
            while self.now["phase"] != phase:
                self.order("end_phase")

    def order(self, action, *dice, by="umpire", **fields):
        return self.act(by, action, self.now, dice=dice, **fields)

    def refused(self, action, by="umpire", **fields):
        refusal = self.refusal(by, action, self.now, **fields)
        return refusal.code, refusal.rule

    def prospects(self, action, by="umpire", **fields):
        return self.ask(by, "odds", action=action, data=fields)["prospects"]

    def odds(self, action, **fields):
        return self.prospects(action, **fields)[0]["odds"]

    def piece(self, key, seat="umpire"):
        view = self.view(seat)
        return (view["units"] | view["squadrons"] | view["ships"] | view["sites"])[key]

    def left(self, *keys):
        return [self.piece(key)["left"] for key in keys]


def modifiers(odds):
    return {each["reason"]: each["by"] for each in odds["modifiers"]}


def chances(prospect):
    return {each["what"]: Fraction(each["chance"]) for each in prospect["outcomes"]}
