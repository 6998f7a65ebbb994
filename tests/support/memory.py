"""The kit's game in memory, with what only the engine's own tests need."""

from contextlib import suppress

from rules import testing
from rules.engine.log.listed import ListedLog
from rules.engine.log.replay import replay
from rules.engine.play.offers import trial_moment
from rules.engine.play.referee import Referee
from rules.refusals import Refused
from rules.testing.game import Time


class Game(testing.Game):
    def __init__(self, ruleset="arctic-strike", **setup):
        super().__init__(ruleset, **setup)

    @classmethod
    def resumed(cls, ruleset, entries):
        game = cls.__new__(cls)
        game.ruleset, game.time, game.log = ruleset, Time(), list(entries)
        game.listed, game.campaign, game.seed = ListedLog(ruleset, game.log), replay(ruleset, entries), b"any"
        game.time.now = game.campaign.recorded_at
        return game

    def timer(self, hour=None):
        """As the sweep's task. It is refused if nothing at all is due."""
        hour, done = hour or self.hour, self._referee(Referee.catch_up)
        with suppress(*[Refused] * bool(done)):
            done += self._referee(lambda referee: referee.ring(hour))
        return done

    def moment(self):
        return trial_moment(self.listed, self.campaign)
