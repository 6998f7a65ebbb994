"""North German Plain, with John Best's changes after the Standard Combat Series, played on a hex map."""

from importlib.resources import files

from rules.north_german_plain import (
    adjustments,
    aftermath,
    attacks,
    bots,
    instructions,
    invariants,
    losses,
    movement,
    pages,
    reach,
    retreats,
    turns,
)
from rules.north_german_plain.scenario import PlainScenario
from rules.north_german_plain.state import State, initial, seats
from rules.north_german_plain.view import PlainView, view
from rules.ruleset import Ruleset, read_rules
from rules.tables import replacing

RULESET = Ruleset(
    name="north-german-plain",
    title="North German Plain",
    rules=read_rules(files(__package__).joinpath("rules.toml").read_text(encoding="utf-8")),
    topics=(movement, reach, attacks, aftermath, losses, retreats, turns, replacing, adjustments),
    scenario_type=PlainScenario,
    state_type=State,
    view_type=PlainView,
    sample=PlainScenario.model_validate_json(files(__package__).joinpath("sample.json").read_bytes()),
    initial=initial,
    seats=seats,
    view=view,
    ticks=lambda hour: (),
    due=aftermath.due,
    check=invariants.check,
    bots=bots.play,
    instruct=instructions.instruct,
    pages=pages.PAGES,
)
