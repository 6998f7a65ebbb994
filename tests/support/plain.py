"""Small North German Plain positions, on a clear map of 9 by 9 unless a test says otherwise."""

from tests.support.memory import Game

NGP = "north-german-plain"
NATO, PACT = "nato-staff", "pact-staff"
TERRAIN = {
    "c": {"name": "clear", "cost": 1},
    "w": {"name": "woods", "cost": 2, "strength": "close", "shift": 1},
    "l": {"name": "lake", "cost": None},
}


def unit(id, side, hex, facing, size="battalion", kind="armour", strengths=(6, 4), movement=6, **more):
    mobile, close = strengths
    counter = {"id": id, "name": id, "side": side, "size": size, "kind": kind, "hex": hex, "facing": facing}
    return counter | {"mobile": mobile, "close": close, "movement": movement, **more}


def pact(id, hex, facing="w", *more, **fields):
    return unit(id, "pact", hex, facing, *more, **fields)


def nato(id, hex, facing="e", *more, **fields):
    return unit(id, "nato", hex, facing, *more, **fields)


def scenario(*units, terrain=(), map=(), nato_pools=(), pact_pools=(), **more):
    """`terrain` has a letter for each hex that is not clear. The Pact moves first."""
    letters = dict(terrain)
    rows = ["".join(letters.get(f"{x:02}{y:02}", "c") for x in range(1, 10)) for y in range(1, 10)]
    return {
        "map": {"last_hex": "0909", "terrain": TERRAIN, "rows": rows, **dict(map)},
        "units": list(units),
        "objectives": {},
        "sides": {
            "nato": {"name": "NATO", "pools": dict(nato_pools)},
            "pact": {"name": "Pact", "pools": dict(pact_pools), "disengages_on": 4},
        },
        "disengagement": {"when": "never"},
        "shifts": {},
        **more,
    }


def fixed_table(result, **more):
    """An owner's table on which every roll gives this result."""
    shape = {"title": "Fixed", "dice": "1d6", "axis": "ratio", "columns": ["1:1"], "first_roll": 1}
    return shape | {"rows": [[result]] * 6, "results": [result], **more}


class Battle(Game):
    def __init__(self, *units, **more):
        super().__init__(NGP, **scenario(*units, **more))

    def unit(self, key):
        return self.view()["units"][key]

    def order(self, seat, action, /, **fields):
        return self.act(seat, action, turn=self.view()["turn"], **fields)

    def move(self, key, *path, facing="w", **more):
        return self.order(
            f"{self.unit(key)['side']}-staff", "move_unit", unit=key, path=path, facing=facing, **more
        )

    def refused(self, seat, action, /, **fields):
        return self.refusal(seat, action, turn=self.view()["turn"], **fields)

    def reach(self, key, **more):
        return self.ask(PACT, "reachable", unit=key, **more)["hexes"]

    def odds(self, hex, **more):
        return self.ask(PACT, "attack_odds", hex=hex, **more)

    def end_phase(self, times=1):
        for _ in range(times):
            view = self.view()
            self.order(f"{view['to_play']}-staff", "end_phase", side=view["to_play"], phase=view["phase"])
        return self

    def attack(self, hex, result, **more):
        """With all that face the hex, on a table that can only give this result."""
        self.act("umpire", "load_table", name="combat", table=fixed_table(result))
        self.order("umpire", "attack_hex", hex=hex, units=self.odds(hex)["units"], **more)
        return self

    def stage(self):
        combat = self.view()["combat"]
        return combat and (combat["stage"], combat["waiting_for"])


def told(refusal):
    return refusal.code, refusal.rule
