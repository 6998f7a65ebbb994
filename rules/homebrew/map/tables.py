"""The tables of the hall, and which battle is played at each."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from rules.homebrew.book.cast import Things
from rules.homebrew.state import Battle, State
from rules.ruleset import Event, HallTable
from rules.sheets import slug


class TableAssigned(Event[State]):
    tag = "table_assigned"
    area: str
    table: str

    def evolve(self, state: State) -> None:
        if battle := state.battles.get(self.area):
            battle.table = self.table

    def subjects(self) -> tuple[str, ...]:
        return ("battles",)

    def describe(self, state: State) -> str:
        return f"The battle at {state.name_of(self.area)} has its table now: {self.table}."


class Tables:
    """The hall's tables, given these battles."""

    def __init__(self, things: Things, battles: Mapping[str, Battle]) -> None:
        self._areas, self._battles = things["area"], battles
        self._taken = {slug(each.table) for each in battles.values() if each.table}

    @cached_property
    def _all(self) -> dict[str, str]:
        return _named_in("/".join(str(each.get("table") or "") for each in self._areas.values()))

    def fit_for(self, area: str) -> dict[str, str]:
        """Those in its Table cell. If that is blank, any will do."""
        return _named_in(self._areas[area].get("table")) or self._all

    def take(self, area: str) -> str | None:
        table = next((name for key, name in self.fit_for(area).items() if key not in self._taken), None)
        self._taken.add(slug(table or ""))
        return table

    def call_the_queue(self) -> Iterator[TableAssigned]:
        for area, battle in self._battles.items():
            if not (battle.table or battle.reports) and (table := self.take(area)):
                yield TableAssigned(area=area, table=table)


def hall_tables(state: State) -> dict[str, HallTable]:
    """A force is at that of its battle, or else at the first of its area. A hidden one is at none."""
    own = {key: _named_in(area.get("table")) for key, area in state.things["area"].items()}
    found = {key: HallTable(name, list[str]()) for names in own.values() for key, name in names.items()}
    playing = {key: each.table for each in state.battles.values() for key in each.forces}
    for key, force in state.things["force"].items():
        near = own.get(str(force.get("area")), {}) if force["on_map"] and not force.get("hidden") else {}
        if table := found.get(slug(playing.get(key) or next(iter(near), ""))):
            found[slug(table.name)] = table._replace(seats=[*table.seats, key])
    return found


def _named_in(cell: object) -> dict[str, str]:
    return {key: name.strip() for name in str(cell or "").split("/") if (key := slug(name))}
