"""The position that a workbook starts with. The first event is public, so secrets follow it."""

from collections.abc import Iterator

from rules.homebrew.book.book import Book, book_of, cast_of
from rules.homebrew.changes import Minutes
from rules.homebrew.language.kinds import Seen
from rules.homebrew.map.fog import look_around
from rules.homebrew.scenario import HomebrewScenario, Rows, source_of
from rules.homebrew.state import Bidding, State
from rules.refusals import Pieces
from rules.ruleset import Event
from rules.seats import UMPIRES, Audience, Role, Seat, head_table
from rules.sheets import slug


class WorkbookKept(Event[State]):
    tag = "workbook_kept"
    routine = True
    workbook: dict[str, Rows]

    def evolve(self, state: State) -> None:
        state.whole_source = source_of(self.workbook)

    def audience(self) -> Audience:
        return UMPIRES

    def describe(self, state: State) -> str:
        return "The whole workbook, with its secret cells, is kept for the umpires."


def initial(scenario: HomebrewScenario) -> State:
    source = source_of(scenario.sheets)
    contests = Pieces({slug(row.get("name", "")): Bidding(1) for row in scenario.contests})
    return State(
        settings=scenario.settings, source=source, things=cast_of(source).opening(), contests=contests
    )


def seats(state: State) -> Iterator[Seat]:
    yield from head_table(state.things["side"])
    for key, force in state.things["force"].items():
        yield Seat(name=key, role=Role.COMMANDER, side=str(force["side"]))


def sealed(scenario: HomebrewScenario) -> tuple[HomebrewScenario, list[Event[State]]]:
    whole = book_of(source_of(scenario.sheets))
    if (sheets := public_part(whole)) == scenario.sheets:
        return scenario, []
    public = scenario.model_copy(update=sheets)
    state, opening = initial(public), whole.cast.opening()
    minutes = Minutes(state, state.world())
    for of, things in opening.items():
        for thing, values in things.items():
            for key, kept in values.items():
                if kept != (before := state.things[of][thing].get(key)):
                    keeper = state.keeper(minutes.world, whole.cast.values[of][key], thing)
                    minutes.record(keeper, of, thing, key, before, kept)
    look_around(minutes)
    return public, [WorkbookKept(workbook=scenario.sheets), *minutes.events(None, minutes.all_keepers)]


def public_part(book: Book) -> dict[str, Rows]:
    """Where a value's cells are left out, its kind is written down in their place."""
    cast = book.cast
    sheets = {name: [dict(row.cells) for row in rows] for name, rows in cast.sheets.items()}
    for value in (
        each for values in cast.values.values() for each in values.values() if each.row and each.seen
    ):
        assert value.row
        declared = sheets["values"][value.row.number]
        if not value.formula:
            declared["kind"] = value.kind
        if value.seen is Seen.UMPIRES:
            declared.pop("start", None)
        for cells in sheets.get(f"{value.of}s", ()):
            cells.pop(value.key, None)
    for key, row in cast.rows["force"].items():
        if cast.cells["force"][key].get("hidden"):
            sheets["forces"][row.number].pop("area", None)
    return sheets
