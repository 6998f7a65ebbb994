"""Campaigns that bots play with random rulings, and what a dishonest operator could make of their logs."""

import io
import json
from contextlib import suppress
from random import Random

from rules.engine.log import export
from rules.engine.log.chain import GENESIS, Entry, digest_of, link, sign
from rules.engine.log.verification import Verifier
from rules.engine.proof.proving import prove
from rules.malformed import Malformed
from rules.refusals import Refused
from rules.seats import SYSTEM
from rules.testing.game import SIGNING_KEY, Hall
from rules.testing.random_play import attempt, random_ruling
from tests.support.memory import Game


class _Enough(Exception):
    pass


class _RuledHall(Hall):
    """Now and then the umpire rules at random. A bot whose plan that has upset stops the game."""

    def __init__(self, game, random, most, ruling_chance):
        super().__init__(game)
        self.random, self.most, self.ruling_chance = random, most, ruling_chance

    def act(self, *args, **fields):
        game = self.game
        done = super().act(*args, **fields)
        if self.random.random() < self.ruling_chance and not game.campaign.ended:
            ruling = random_ruling(self.random, game.seen_by(game.umpire))
            if isinstance(attempt(game.act, game.umpire, "issue_ruling", ruling), list):
                self._states.clear()
        if len(game.log) > self.most:
            raise _Enough
        return done


def played_by_bots(ruleset, seed, most=150, ruling_chance=0.04):
    game, random = Game(ruleset, dice_seed=str(seed)), Random(seed)
    with suppress(_Enough, Refused, Malformed, LookupError, StopIteration):
        game.ruleset.bots(_RuledHall(game, random, most, ruling_chance), random)
    while not game.events("history_corrected") and not game.campaign.ended:
        attempt(game.act, game.umpire, "issue_ruling", random_ruling(random, game.seen_by(game.umpire)))
    if seed % 2 and not game.campaign.ended:
        game.act(game.umpire, "end_campaign")
    return game


def bodies_of(log):
    return [json.loads(entry.body) for entry in log]


def signed(bodies, eyes=SYSTEM):
    """Chained and signed afresh, with the server's own key."""
    previous, log = GENESIS, []
    for seq, parts in enumerate(bodies, start=1):
        body = json.dumps(parts, separators=(",", ":"), ensure_ascii=False)
        previous = link(previous, seq, parts["audience"] == "everyone", digest_of(body))
        log.append(Entry(seq, parts["audience"], body, previous))
    return exported(log, eyes)


def exported(log, eyes=SYSTEM):
    return list(export.lines(log, eyes, sign(SIGNING_KEY, "campaign", log[-1].seq, log[-1].hash)))


def proved(lines):
    return prove(Verifier(lambda: lines, io.BytesIO()))
