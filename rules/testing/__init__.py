"""For a ruleset's own tests: a game in memory, and the checks that `watchkeeper ruleset check` runs.

    game = Game(RULESET, turns=3).start()                   # given: the sample, with a part replaced
    game.act("north-staff", "attack", hex="0412", dice=[6])  # when
    assert game.view("hall")["turn"] == 2                   # then

Of the kit, this alone imports the engine. What is named here is public, and its modules are not.
"""

from rules.testing.checks import Result, run_checks
from rules.testing.game import Game

__all__ = ["Game", "Result", "run_checks"]
