"""Bots that play a two-day weekend through the API, using only what their seats are shown."""

from collections import Counter
from random import Random

from rules.bots import Hall, Players, choices
from rules.desk_bots import close_desk, open_desk
from rules.seats import staff_of

HOURS_A_DAY = (4, 3)
RALLY_TRIES = 6
LATECOMER = {
    "id": "home-guard",
    "name": "Home Guard",
    "side": "nato",
    "table": "lappland",
    "kind": "infantry",
    "cv": 6,
    "breakpoint": 3,
    "units": [{"name": "Rifle platoon", "arm": "infantry", "count": 6}],
}
# What a commander considers in each of its player turns, and how often. Duties come first.
HABITS = {
    "deploy_battlegroup": 1,
    "replace_co": 1,
    "rally_battlegroup": 1,
    "use_ecm": 0.4,
    "use_eccm": 0.8,
    "communicate": 0.4,
    "move_recce": 0.5,
    "roll_command": 0.3,
    "fire_mission": 0.4,
    "fire_naval_mission": 0.15,
    "fly_aircraft": 0.8,
    "lose_aircraft": 0.1,
    "deliver_lori": 0.3,
    "move_base": 0.1,
    "shell_base": 0.05,
    "shell_medical_unit": 0.1,
    "report_base_contact": 0.3,
    "lose_co": 0.02,
}


def play(hall: Hall, random: Random) -> None:
    open_desk(hall)
    Weekend(hall, random).play()


class Weekend(Players):
    def __init__(self, hall: Hall, random: Random) -> None:
        super().__init__(hall, random)
        self.commanders = list(self.game["battlegroups"])
        self.staffs = [staff_of(side) for side in self.game["sides"]]

    def play(self) -> None:
        for staff in self.staffs:
            self.maybe(staff, "schedule_strike", sector=self.random.choice(list(self.game["sectors"])))
        self.hall.act("umpire", "start_clock", {})
        for day, hours in enumerate(HOURS_A_DAY):
            if day:
                self.night()
            for hour in range(hours):
                if hour:
                    self.maybe("umpire", "ring_bell")
                self.hour()
        sides = self.game["sides"]
        leader = max(sides, key=lambda side: sides[side]["fighter_squadrons"])
        close_desk(self.hall, leader, "No side has more fighter squadrons left")

    def night(self) -> None:
        self.hall.act("umpire", "end_day", {})
        for commander in self.commanders:
            for choice in choices(self.hall, commander, "recover_units"):
                self.hall.act(commander, "recover_units", choice)
        self.hall.act("umpire", "add_battlegroup", {"battlegroup": LATECOMER})
        self.hall.act("umpire", "change_settings", {"settings": {"transit_turns": 1}})
        self.maybe("umpire", "set_naval_gunfire")
        self.hall.act("umpire", "start_day", {})
        self.quarrel()

    def quarrel(self) -> None:
        """The latecomer's losses are mistyped twice: once taken back, and once disputed and ruled on."""
        hall, losses = self.hall, {"battlegroup": LATECOMER["id"], "infantry": 2}
        hall.act("umpire", "take_back", {"action": hall.act("umpire", "report_losses", losses)})
        report = hall.act("umpire", "report_losses", losses)
        dispute = hall.act(
            self.staffs[0], "raise_dispute", {"action": report, "complaint": "It was only one"}
        )
        amend = {report: {"infantry": 1}}
        hall.act(
            "umpire", "issue_ruling", {"reason": "One is still there", "dispute": dispute, "amend": amend}
        )

    def hour(self) -> None:
        for staff in self.staffs:
            self.allocate(staff)
        for staff in self.staffs:
            self.deal(staff)
            self.maybe(staff, "fly_scheduled_strike")
            self.maybe(staff, "interdict_transit")
        for key, table in self.game["tables"].items():
            if table["rear_of"] is None:
                self.player_turn(key)
                self.player_turn(key)
        for commander in self.commanders:
            group = self.game["battlegroups"][commander]
            if group["table"] and self.game["tables"][group["table"]]["rear_of"]:
                self.regroup(commander, group["table"])
                self.maybe(commander, "start_transit")

    def regroup(self, commander: str, rear: str) -> None:
        """Turns pass quickly on a rear table, so an hour has room for several tries."""
        for _ in range(RALLY_TRIES):
            self.maybe(commander, "rally_battlegroup")
            if not self.game["battlegroups"][commander]["broken"]:
                return
            for _ in self.staffs:
                self.end_player_turn(rear)

    def allocate(self, staff: str) -> None:
        (example,) = choices(self.hall, staff, "allocate_fighters")
        sectors = self.random.sample(list(example["squadrons"]), k=min(6, len(example["squadrons"])))
        squadrons = Counter(self.random.choices(sectors, k=sum(example["squadrons"].values())))
        self.hall.act(staff, "allocate_fighters", {"hour": example["hour"], "squadrons": dict(squadrons)})

    def deal(self, staff: str) -> None:
        options = choices(self.hall, staff, "assign_air_card")
        for card in list(dict.fromkeys(option["card"] for option in options))[:4]:
            self.hall.act(
                staff, "assign_air_card", self.random.choice([o for o in options if o["card"] == card])
            )

    def player_turn(self, key: str) -> None:
        game = self.game
        table = game["tables"][key]
        for commander in self.commanders:
            group = game["battlegroups"][commander]
            if (group["table"], group["side"]) == (key, table["to_play"]):
                self.command(commander)
        self.end_player_turn(key)

    def end_player_turn(self, table: str) -> None:
        (now,) = choices(self.hall, "umpire", "end_player_turn", table=table)
        self.hall.act("umpire", "end_player_turn", now)

    def command(self, commander: str) -> None:
        for action, chance in HABITS.items():
            self.maybe(commander, action, chance)
        if self.random.random() < 0.8:
            self.maybe(commander, "report_combat", hour=self.hall.state(commander)["clock"]["hour"])
            for _ in range(self.random.randint(1, 3)):
                self.maybe(commander, "report_losses")
        if choices(self.hall, commander, "pass_break_test"):
            self.maybe(commander, "break_battlegroup" if self.random.random() < 0.7 else "pass_break_test")

    def maybe(self, seat: str, action: str, chance: float = 1, **changes: object) -> None:
        """Take one of the ways in which the action is allowed, if there is one."""
        if self.random.random() < chance and (options := choices(self.hall, seat, action)):
            # Half of the players like to feel real dice.
            real = action in ("roll_command", "rally_battlegroup") and self.random.random() < 0.5
            dice = [self.random.randint(1, 6) for _ in range(2)] if real else []
            self.hall.act(seat, action, {**self.random.choice(options), **changes}, dice)
