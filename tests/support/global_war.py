"""Global War on the sample's map, with whatever forces a test needs."""

from rules.global_war import RULESET
from tests.support.memory import Game

AXIS, ALLIES = "axis-staff", "allies-staff"
SAMPLE = RULESET.sample_campaign()["scenario"]


def nations(**changes):
    return {key: {**nation, **changes.get(key, {})} for key, nation in SAMPLE["nations"].items()}


def fleet(nation, hex, **ships):
    return {"nation": nation, "hex": hex, "ships": ships}


def german(**points):
    return {"germany": points}


def soviet(**points):
    return {"ussr": points}


def french(**points):
    return {"france": points}


class War(Game):
    """No forces and no spotting, unless they are given."""

    def __init__(self, **scenario):
        super().__init__("global-war", **{"stacks": {}, "fleets": {}, "settings": {}} | scenario)

    def order(self, seat, action, dice=(), **data):
        return self.act(seat, action, {"turn": self.campaign.game.turn, **data}, dice)

    def refused(self, seat, action, dice=(), **data):
        refusal = self.refusal(seat, action, {"turn": self.campaign.game.turn, **data}, dice)
        return refusal.code, refusal.rule

    def until(self, side, phase, turn=None):
        """End phases, and take the first option of any choice."""
        while ((now := self.view())["side"], now["phase"], now["turn"]) != (side, phase, turn or now["turn"]):
            option = now["awaited"][0]["options"][0]
            self.act("umpire", option["type"], option["data"])
        return self

    def awaited(self):
        (wait,) = self.view()["awaited"]
        return wait["side"], wait["step"]

    def labels(self):
        return [option["label"] for wait in self.view()["awaited"] for option in wait["options"]]

    def units(self, hex):
        return self.view()["stacks"].get(hex, {}).get("units")

    def ships(self, fleet, seat="umpire"):
        return self.view(seat)["fleets"][fleet]["ships"]

    def nation(self, key):
        return self.view()["nations"][key]

    def move(self, origin, to, units=None, **more):
        return self.order(
            "umpire", "move_units", origin=origin, to=to, units=units or self.units(origin), **more
        )

    def declare(self, hex, *origins):
        self.order("umpire", "declare_attack", hex=hex, stacks={key: self.units(key) for key in origins})
        return self.last_action

    def attack(self, hex, *origins, die, stand_fast=None):
        """Up to the attacker's roll. Returns the declaration's ID."""
        declaration = self.declare(hex, *origins)
        self.order("umpire", "close_attacks")
        if self.awaited()[1] == "orders":
            self.order("umpire", "order_defence", stand_fast=[hex] if stand_fast else [])
        self.order("umpire", "roll_attack", [die], hex=hex)
        return declaration

    def lose(self, nation, hex, **units):
        self.order("umpire", "report_losses", nation=nation, hex=hex, units=units)
