"""Bots that play a short war through the API, using only what their seats are shown."""

from fractions import Fraction
from random import Random

from rules.bots import Hall, Players, choices
from rules.desk_bots import close_desk, open_desk
from rules.seats import staff_of
from rules.values import Json

TURNS = 3
# What a side considers in its own phase, in order, and how often.
HABITS = {
    "repair_site": 1,
    "trace_supply": 0.7,
    "resupply": 1,
    "replace_step": 1,
    "load_mines": 1,
    "form_division": 0.7,
    "break_down": 0.5,
    "shake_unit": 0.4,
    "use_chemicals": 0.6,
    "suppress_flak": 0.8,
    "strike_ground": 0.9,
    "raid": 0.6,
    "fly_to": 0.5,
    "disengage": 0.5,
    "cross_ferry": 0.6,
    "land": 1,
    "embark": 0.7,
    "lay_mines": 0.7,
    "sweep_mines": 0.8,
    "set_depth": 0.4,
    "move_ships": 0.9,
    "search_ships": 0.7,
    "strike_ship": 0.7,
    "fight_at_sea": 0.9,
    "cut_supply": 0.6,
}
REPLIES = {"fire_flak": 0.8, "fight_at_sea": 0.8, "disengage_ships": 0.8, "suppress_flak": 0.3}


def play(hall: Hall, random: Random) -> None:
    open_desk(hall)
    War(hall, random).play()


class War(Players):
    def play(self) -> None:
        for key, unit in self.game["units"].items():
            if unit["cadre_up_to"]:
                cadre = self.random.randint(unit["cadre"], unit["cadre_up_to"])
                self.order(unit["side"], "lodge_cadre", unit=key, cadre=cadre)
        self.quarrel()
        for _ in range(TURNS):
            for side in ("pact", "nato"):
                self.maybe(side, "fight_in_the_air", 0.9)
            self.order("nato", "end_phase")
            for side, enemy in (("pact", "nato"), ("nato", "pact")):
                self.phase(side, enemy)
        close_desk(self.hall, "nato", "It has held out for three turns")

    def phase(self, side: str, enemy: str) -> None:
        for action, chance in HABITS.items():
            self.maybe(side, action, chance)
        if (side, self.game["turn"]) == ("pact", TURNS):
            self.run_dry()
        for _ in range(2):
            self.attack(side)
        for action, chance in REPLIES.items():
            self.maybe(enemy, action, chance)
        self.order(side, "end_phase")

    def attack(self, side: str) -> None:
        """Bring up the support, ask the odds of each attack on offer, and make the best."""
        units = {
            key: unit for key, unit in self.game["units"].items() if unit["side"] == side and unit["left"]
        }
        support = [
            key
            for key, unit in units.items()
            if unit["kind"] in ("artillery", "engineers")
            and unit["ammo"]
            and not (unit["aboard"] or unit["shaken"])
        ]
        plans = [
            {
                **choice,
                "support": [] if units[choice["attackers"][0]]["shaken"] else support,
                "terrain": self.random.choice(["clear", "clear", "woods", "city"]),
                "river": self.random.choice(["none", "none", "minor"]),
                "shifts": self.random.randint(0, 2),
            }
            for choice in choices(self.hall, staff_of(side), "attack")
        ]
        if plans:
            self.hall.act(staff_of(side), "attack", max(plans, key=lambda plan: self.promise(side, plan)))

    def promise(self, side: str, plan: Json) -> Fraction:
        worst = self.hall.ask(staff_of(side), "odds", {"action": "attack", "data": plan})["prospects"][0]
        wins = (each["chance"] for each in worst["outcomes"] if "defender loses" in each["what"])
        return sum(map(Fraction, wins), Fraction(0))

    def quarrel(self) -> None:
        """A supply line is reported cut at a road's end, and the register says that the road goes on."""
        if cuts := choices(self.hall, "nato-staff", "cut_supply"):
            cut = self.hall.act("nato-staff", "cut_supply", cuts[0])
            (erratum,) = self.hall.ask("nato-staff", "errata", {"search": "C0129"})["entries"]
            complaint = {"action": cut, "complaint": "We missed the road in C0129"}
            dispute = self.hall.act("nato-staff", "raise_dispute", complaint)
            ruling = {
                "reason": f"That road leaves the map ({erratum['id']})",
                "rules": ["NW-24"],
                "void": [cut],
            }
            self.hall.act("umpire", "issue_ruling", {**ruling, "dispute": dispute})

    def run_dry(self) -> None:
        """The Pact's spearheads turn out to have no ammo left, and attack all the same."""
        spearheads = [choice["attackers"][0] for choice in choices(self.hall, "pact-staff", "attack")]
        empty = [{"type": "set_ammo", "data": {"unit": key, "ammo": 0}} for key in spearheads]
        self.hall.act("umpire", "issue_ruling", {"reason": "The ammo was miscounted", "adjust": empty})

    def order(self, side: str, action: str, **fields: object) -> None:
        self.hall.act(
            staff_of(side), action, {"turn": self.game["turn"], "phase": self.game["phase"], **fields}
        )

    def maybe(self, side: str, action: str, chance: float) -> None:
        if self.random.random() < chance and (options := choices(self.hall, staff_of(side), action)):
            self.hall.act(staff_of(side), action, self.random.choice(options))
