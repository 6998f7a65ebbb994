"""The kit's game in memory, with what only the engine's own tests need."""

from rules import testing
from rules.engine.log.replay import replay
from rules.engine.play.offers import trial_moment
from rules.testing.game import Time
from rules.testing.listed_log import ListedLog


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
        return self._referee(lambda referee: referee.ring(hour or self.hour))

    def moment(self):
        return trial_moment(self.listed, self.campaign)
