"""Bots that fight the battle through the API. They know the map's geometry, and ask for everything else."""

from random import Random

from rules.bots import Hall, Players, choices
from rules.desk_bots import close_desk, open_desk
from rules.north_german_plain.hexes import FACINGS, Facing, Grid
from rules.north_german_plain.units import ARTILLERY, PAIR
from rules.north_german_plain.zones import aspect_of
from rules.seats import staff_of
from rules.values import Json

WORTH = {"front": 1, "flank": 3, "rear": 4}  # Of standing next to an enemy, by what it shows.


def play(hall: Hall, random: Random) -> None:
    open_desk(hall)
    Battle(hall, random).play()


class Battle(Players):
    def __init__(self, hall: Hall, random: Random) -> None:
        super().__init__(hall, random)
        written, self.invader = self.game["map"], self.game["to_play"]
        self.grid = Grid(written["first_hex"], written["last_hex"], written["low_columns"])

    def play(self) -> None:
        while not (game := self.game)["over"]:
            side, phase = game["to_play"], game["phase"]
            if phase == "movement":
                for key in self.army(side):
                    self.move(side, key)
            else:
                for hex in game["targets"]:
                    if hex in self.game["targets"]:
                        self.attack(side, hex)
            self.act(side, "end_phase", side=side, phase=phase)
        close_desk(self.hall)

    def army(self, side: str) -> dict[str, Json]:
        return {key: unit for key, unit in self.game["units"].items() if unit["side"] == side and unit["hex"]}

    def enemies(self, side: str) -> list[Json]:
        return [unit for unit in self.game["units"].values() if unit["side"] != side and unit["hex"]]

    def act(self, side: str, action: str, /, **data: object) -> None:
        self.hall.act(staff_of(side), action, {"turn": self.game["turn"], **data})

    def move(self, side: str, key: str) -> None:
        unit = self.game["units"][key]
        if unit["moved"]:
            return
        if unit["engaged"] and self.random.random() < 0.7:
            self.act(side, "disengage", unit=key)
        who = {"unit": key}
        reach = self.hall.ask(staff_of(side), "reachable", who)
        if unit["kind"] in PAIR and reach["partners"]:
            who["partner"] = reach["partners"][0]
            reach = self.hall.ask(staff_of(side), "reachable", who)
        enemies = self.enemies(side)
        hex = max(reach["hexes"], key=lambda hex: self.worth(unit, hex, enemies))
        facing = self.facing(side, hex)
        if (hex, facing) != (unit["hex"], unit["facing"]):
            self.act(side, "move_unit", **who, path=reach["hexes"][hex]["path"], facing=facing)

    def worth(self, unit: Json, hex: str, enemies: list[Json]) -> float:
        """Guns keep their distance. The rest make for objectives, and for the enemy's open sides."""
        distance, staying = self.grid.distance, 0.8 if hex == unit["hex"] else 0.0
        if unit["kind"] in ARTILLERY:
            nearest = min((distance(hex, enemy["hex"]) for enemy in enemies), default=0)
            return staying - abs(nearest - int(unit["range"]) + 1) + self.random.random() / 2
        objectives = self.game["objectives"]
        wanted = [at for at, each in objectives.items() if each["held_by"] != unit["side"]] or objectives
        openings = (
            WORTH["front" if enemy["all_round"] else aspect_of(enemy["facing"], side)]
            for enemy in enemies
            if (side := self.grid.side_towards(enemy["hex"], hex)) is not None
        )
        away = min((distance(hex, at) for at in wanted), default=0)
        guarding = 3 if hex == unit["hex"] and hex in objectives and unit["side"] != self.invader else 0
        return staying + guarding + max(openings, default=0) - away + self.random.random()

    def facing(self, side: str, hex: str) -> Facing:
        """Towards the nearest enemy."""
        held = [enemy["hex"] for enemy in self.enemies(side)] or [hex]
        around = self.grid.neighbours(hex)
        return FACINGS[min(around, key=lambda way: min(self.grid.distance(around[way], at) for at in held))]

    def attack(self, side: str, hex: str) -> None:
        odds = self.hall.ask(staff_of(side), "attack_odds", {"hex": hex})
        support = self.support(odds)
        odds = self.hall.ask(staff_of(side), "attack_odds", {"hex": hex, "support": support})
        if 4 * odds["attack"] >= 3 * odds["defence"] or odds["aspect"] != "front":
            self.act(side, "attack_hex", hex=hex, units=odds["units"], support=support)
            while combat := self.game["combat"]:
                self.answer(combat)

    def support(self, odds: Json) -> Json:
        on_call = odds["on_call"]
        points = {
            kind: int(most > 0 and self.random.random() < 0.4) for kind, most in on_call["points"].items()
        }
        return {"artillery": on_call["artillery"][:1], **points}

    def answer(self, combat: Json) -> None:
        side, hex = combat["waiting_for"], combat["hex"]
        seat = staff_of(side)
        match combat["stage"]:
            case "defence":
                support = self.support(self.hall.ask(seat, "attack_odds", {"hex": hex}))
                self.act(side, "defend_hex", hex=hex, support=support)
            case "losses":
                self.act(side, "take_losses", **self.random.choice(choices(self.hall, seat, "take_losses")))
            case "retreat":
                key = choices(self.hall, seat, "retreat_unit")[0]["unit"]
                end, route = self.random.choice(
                    [*self.hall.ask(seat, "reachable", {"unit": key})["hexes"].items()]
                )
                self.act(
                    side, "retreat_unit", hex=hex, unit=key, path=route["path"], facing=self.facing(side, end)
                )
            case _ if hex in self.game["objectives"] or self.random.random() < 0.6:
                self.act(
                    side, "advance_unit", hex=hex, unit=combat["units"][0], facing=self.facing(side, hex)
                )
            case _:
                self.act(side, "decline_advance", hex=hex)
