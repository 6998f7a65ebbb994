"""Short ways to say what happens in an Arctic Strike game, in memory or over HTTP."""

NORD, TROMSO, COMMANDOS, MARINES, CAST = (
    "brigade-nord",
    "kampgruppe-tromso",
    "3-commando-brigade",
    "4th-marine-brigade",
    "cast-brigade",
)
AIRBORNE, RIFLES, ARTILLERY, NAVAL = (
    "76th-guards-airborne",
    "45th-motor-rifles",
    "army-artillery-group",
    "61st-naval-infantry",
)
SPARE = {"nato": "road-south", "pact": "kola"}


def allocate(game, side, **sectors):
    """These sectors, with all other squadrons kept at home."""
    view = game.view()
    squadrons = {sector.replace("_", "-"): n for sector, n in sectors.items()}
    squadrons.setdefault(SPARE[side], view["sides"][side]["fighter_squadrons"] - sum(sectors.values()))
    return game.act(f"{side}-staff", "allocate_fighters", hour=view["hour_to_allocate"], squadrons=squadrons)


def contest(game, sector, nato, pact):
    allocate(game, "nato", **{sector: nato})
    return allocate(game, "pact", **{sector: pact})


def group(game, battlegroup=NORD):
    return game.view()["battlegroups"][battlegroup]


def order(game, action, battlegroup=NORD, **fields):
    return game.act(battlegroup, action, battlegroup=battlegroup, **fields)


def refused(game, action, battlegroup=NORD, **fields):
    """The code and rule with which a commander's order is refused."""
    refusal = game.refusal(battlegroup, action, battlegroup=battlegroup, **fields)
    return refusal.code, refusal.rule


def fight(game, battlegroup=NORD, hours=1):
    for _ in range(hours):
        order(game, "report_combat", battlegroup, hour=game.hour)
        game.bell()


def end_player_turn(game, table="tromso-lyngen", times=1):
    for _ in range(times):
        now = game.view()["tables"][table]
        game.act("umpire", "end_player_turn", table=table, turn=now["turn"], side=now["to_play"])


def end_turn(game, table="tromso-lyngen"):
    end_player_turn(game, table, times=2)


def small_decks():
    """Sides whose two cards each are drawn on any roll."""
    decks = {"nato": ("close_support", "interdiction"), "pact": ("close_support", "transport")}
    return {
        side: {
            "name": side.upper(),
            "fighter_squadrons": 15,
            "air_cards": [{"id": f"{side}-{role[:5]}", "name": "Jet", "role": role} for role in roles],
        }
        for side, roles in decks.items()
    }
