"""A long Arctic Strike campaign of real events, written by the real referee in large commits."""

from collections.abc import Iterator
from itertools import count
from random import Random
from typing import Any
from uuid import uuid4

from pydantic_core import to_json

from campaigns import log, snapshots
from campaigns.models import Campaign
from rules import registry
from rules.engine.desk.founding import NewCampaign
from rules.engine.log.codec import codec_for
from rules.engine.play.submissions import Submission

RULESET = registry.installed()["arctic-strike"]
Move = tuple[str, str, dict[str, Any]]


def create() -> Campaign:
    return log.create(NewCampaign.model_validate_json(to_json(RULESET.sample_campaign())))


def build(events: int) -> Campaign:
    """It stops at the first whole hour past that many events."""
    campaign, random, actions = create(), Random(1), codec_for(RULESET).actions
    hours = count(0)
    while campaign.seq < events:
        with log.locked(campaign.id) as campaign:
            for _ in range(100):
                state = (referee := log.referee_at(campaign)).state
                while len(referee.written) < snapshots.EVERY and state.seq < events:
                    for seat, tag, data in _hour(next(hours), state.game, random):
                        referee.submit(state.seats[seat], Submission(str(uuid4()), actions[tag](**data)))
                if referee.written:
                    log.append(campaign, referee)
    return campaign


def _hour(ending: int, game: Any, random: Random) -> Iterator[Move]:
    """A bell, then an hour's allocations, air cards, resupply, command rolls and combat."""
    yield ("umpire", "ring_bell", {"hour": ending}) if ending else ("umpire", "start_clock", {})
    hour = ending + 1
    for side in game.sides:
        ones = random.sample(list(game.sectors), 3)  # Never treble the enemy, so the squadrons last.
        squadrons = {sector: 1 if sector in ones else 2 for sector in game.sectors}
        yield f"{side}-staff", "allocate_fighters", {"hour": hour, "squadrons": squadrons}
    for key, group in game.battlegroups.items():
        hand = [
            name
            for name, card in game.cards.items()
            if (card.side, card.place, card.role) == (group.side, "hand", "close_support")
        ]
        if hand and random.random() < 0.5:
            yield (
                f"{group.side}-staff",
                "assign_air_card",
                {"hour": hour, "card": random.choice(hand), "battlegroup": key},
            )
        if group.base.loris:
            yield key, "deliver_lori", {"battlegroup": key}
        if random.random() < 0.3:
            yield key, "roll_command", {"battlegroup": key}
        if random.random() < 0.6:
            yield key, "report_combat", {"battlegroup": key, "hour": hour}
