"""Plays any ruleset by picking from what each seat is allowed."""

from contextlib import suppress

from rules.decisions import may_send
from rules.refusals import Refused


def random_move(game, random, seats, avoid=("end_campaign", "reissue_seat")):
    """A seat, an action and its data. Some seat must have one: a game never runs into a dead end."""
    for seat in random.sample(sorted(seats), len(seats)):
        allowed = [each for each in game.state(seat)["allowed_actions"] if each["type"] not in avoid]
        if allowed:
            action = random.choice(allowed)
            return seat, action["type"], vary(random, action, random.choice(action["choices"]))
    raise AssertionError("no seat can do anything")


def vary(random, action, choice):
    """Share out differently any editable field that spreads a total."""
    data = dict(choice)
    for field in action["editable"]:
        spread = data.get(field)
        if isinstance(spread, dict) and spread and all(type(n) is int for n in spread.values()):
            picks = random.choices(list(spread), k=sum(spread.values()))
            data[field] = {key: picks.count(key) for key in spread}
    return data


def random_ruling(random, events):
    """Orders that may well be refused. `events` are those that the umpire can see, as JSON."""
    asked = [event for event in events if event.get("input")]
    target, other = random.choice(asked[-25:]), random.choice(asked)
    alike = random.choice([each for each in asked if each["input"]["type"] == target["input"]["type"]])
    rulings = [event["action"] for event in events if event.get("type") == "ruling_issued"]
    rolled = [event["action"] for event in events if event.get("dice")]
    copy = {"type": other["input"]["type"], "data": other["input"]["data"], "on_behalf_of": other["seat"]}
    choices = [
        {"void": [target["action"]]},
        {"void": [target["action"], other["action"]]},
        {"amend": {target["action"]: alike["input"]["data"]}},
        {"insert": [{"before": target["action"], **copy}]},
        *([{"reroll": [random.choice(rolled)]}] if rolled else []),
        *([{"overturn": random.choice(rulings)}] if rulings else []),
    ]
    return {
        "reason": "At random",
        "later_actions": random.choice(["recalculate", "keep"]),
        **random.choice(choices),
    }


def busy_seats(seats):
    """One seat of each role and side, so that a few battlegroups see a lot of play."""
    return list({(seat["role"], seat["side"]): name for name, seat in reversed(seats.items())}.values())


def seats_of(game):
    return {name: seat.model_dump() for name, seat in game.campaign.seats.items()}


def any_way(game, random, seat, kind):
    """Plays one of the kind's candidates in memory, which is far quicker than listing all that is allowed."""
    ways = list(kind.candidates(game.campaign.game, game.campaign.seats[seat]))
    for way in random.sample(ways, min(len(ways), 8)):
        data = vary(random, {"editable": kind.editable}, way.model_dump(mode="json", exclude_none=True))
        with suppress(Refused):
            return data, game.act(seat, kind.tag, data)
    return None


def play_on(game, random, seats, preferred=()):
    """Some seat takes one of the ruleset's own actions, or rings the bell. Gives both, and the events."""
    rings = random.random() < 0.06 and not game.campaign.game.night
    if any(game.ruleset.ticks(1)) and (rings or not game.hour):
        move = ("ring_bell", {"hour": game.hour}) if game.hour else ("start_clock", {})
        return "umpire", *move, game.act("umpire", *move)
    tries = [(seat, kind) for seat in seats for kind in game.ruleset.actions if kind.sendable()]
    for seat, kind in sorted(random.sample(tries, len(tries)), key=lambda each: each[1].tag not in preferred):
        if may_send(game.campaign.seats[seat], kind) and (played := any_way(game, random, seat, kind)):
            return seat, kind.tag, *played
    return None
