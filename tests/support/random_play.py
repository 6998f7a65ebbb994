"""Plays any ruleset, in memory or over HTTP, by picking from all that each seat is allowed."""

from rules.testing.random_play import vary


def random_move(game, random, seats, avoid=("end_campaign", "reissue_seat")):
    """A seat, an action and its data. Some seat must have one: a game never runs into a dead end."""
    for seat in random.sample(sorted(seats), len(seats)):
        allowed = [each for each in game.state(seat)["allowed_actions"] if each["type"] not in avoid]
        if allowed:
            action = random.choice(allowed)
            return seat, action["type"], vary(random, action["editable"], random.choice(action["choices"]))
    raise AssertionError("no seat can do anything")


def busy_seats(seats):
    """One seat of each role and side, so that a few battlegroups see a lot of play."""
    return list({(seat["role"], seat["side"]): name for name, seat in reversed(seats.items())}.values())


def seats_of(game):
    return {name: seat.model_dump() for name, seat in game.campaign.seats.items()}
