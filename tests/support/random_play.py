"""Plays any ruleset by picking from all that each seat is allowed, the engine's own actions included."""

from rules.engine.log.codec import codec_for, is_at_desk
from rules.engine.play.offers import offers
from rules.testing.random_play import vary


def random_move(game, random, seats, avoid=("end_campaign", "reissue_seat"), at_desk=False):
    """A seat, an action and its data. Some seat must have one: a game never runs into a dead end.

    `game` is in memory, or on this process's database. The desk's many actions would crowd out the
    game's, so it picks from those only if `at_desk`.
    """
    moment = game.moment()
    kinds = [kind for tag, kind in codec_for(moment.log.ruleset).actions.items() if tag not in avoid]
    kinds = [kind for kind in kinds if is_at_desk(kind) == at_desk]
    for seat in random.sample(sorted(seats), len(seats)):
        for kind in random.sample(kinds, len(kinds)):
            if found := offers(moment, moment.campaign.seats[seat], kind):
                return seat, kind.tag, vary(random, kind.editable, random.choice(found).data)
    raise AssertionError("no seat can do anything")


def busy_seats(seats):
    """One seat of each role and side, so that a few battlegroups see a lot of play."""
    return list({(seat["role"], seat["side"]): name for name, seat in reversed(seats.items())}.values())


def seats_of(game):
    return {name: seat.model_dump() for name, seat in game.campaign.seats.items()}
