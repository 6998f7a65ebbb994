"""A club's own small ruleset, written against a release's public names and nothing else."""

from beacons import game
from rules.ruleset import Measures, Pages, Ruleset, read_rules, read_sample
from rules.seats import head_table
from rules.tables import replacing

RULESET = Ruleset(
    name="beacons",
    title="Beacons",
    rules=read_rules(__package__),
    topics=(game, replacing),
    scenario_type=game.Coast,
    state_type=game.State,
    view_type=game.CoastView,
    sample=read_sample(__package__, game.Coast),
    initial=game.initial,
    seats=lambda state: head_table(state.clans),
    view=game.view,
    check=game.check,
    bots=game.play,
    ticks=lambda hour: [game.Gather(hour=hour)],
    due=game.due,
    pages=Pages(
        present=lambda state: {"motto": "Keep the fires lit"},
        measure=lambda state: Measures(str(state["clock"]["hour"]), {"Wood": state["game"]["wood"]}),
    ),
)
