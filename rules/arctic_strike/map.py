"""Tables and the air sectors above them (AS-1). The Arctic map is only the default."""

from collections import Counter
from collections.abc import Collection, Iterator
from importlib.resources import files
from typing import Annotated

from pydantic import Field

from rules.prose import listed
from rules.values import Id, Name, Strict


class Sector(Strict):
    id: Id
    name: Name


class Table(Strict):
    id: Id
    name: Name
    rear_of: Id | None = Field(None, description="The side whose rear table it is. Null for a main table.")
    sectors: Annotated[tuple[Sector, ...], Field(max_length=8)] = Field(
        (), description="If none are given, the table is one sector with the table's ID and name."
    )
    adjacent: Annotated[tuple[Id, ...], Field(max_length=50)] = Field(
        (), description="Naming a neighbour on one of the two tables is enough."
    )
    falls_back_to: Annotated[dict[Id, Id], Field(max_length=2)] = Field(
        {}, description="Each side's default rear table. If not given, the side's first."
    )
    first_player: Id | None = Field(None, description="If not given, the scenario's first side.")
    naval_gunfire: Annotated[tuple[Id, ...], Field(max_length=2)] = Field(
        (), description="The sides that have ships off this table."
    )
    closed_to_naval_gunfire: bool = Field(False, description="Ships off other tables cannot fire into it.")

    @property
    def air_sectors(self) -> tuple[Sector, ...]:
        return self.sectors or (Sector(id=self.id, name=self.name),)


class Map(Strict):
    tables: Annotated[tuple[Table, ...], Field(min_length=3, max_length=50)]

    def rear_tables(self, side: str) -> list[str]:
        return [table.id for table in self.tables if table.rear_of == side]

    def neighbours(self, of: Table) -> tuple[str, ...]:
        return tuple(table.id for table in self.tables if table.id in of.adjacent or of.id in table.adjacent)

    def faults(self, sides: Collection[str]) -> Iterator[tuple[str, str]]:
        ids = [table.id for table in self.tables]
        sectors = [sector.id for table in self.tables for sector in table.air_sectors]
        yield from repeats("map.tables", "table", ids)
        yield from repeats("map.tables", "sector", sectors)
        if all(table.rear_of for table in self.tables):
            yield "map.tables", "there is no main table"
        for side in sides:
            if not self.rear_tables(side):
                yield "map.tables", f"side '{side}' has no rear table"
        for number, table in enumerate(self.tables):
            at = f"map.tables.{number}"
            for named in (table.rear_of, table.first_player, *table.naval_gunfire, *table.falls_back_to):
                if named and named not in sides:
                    yield at, f"'{named}' is not a side; the sides are {listed(sides)}"
            for neighbour in table.adjacent:
                if neighbour not in ids or neighbour == table.id:
                    yield f"{at}.adjacent", f"'{neighbour}' is not another table"
            for side, rear in table.falls_back_to.items():
                if rear not in self.rear_tables(side):
                    yield f"{at}.falls_back_to", f"'{rear}' is not a rear table of '{side}'"


def repeats(field: str, noun: str, ids: list[str]) -> Iterator[tuple[str, str]]:
    for each, times in Counter(ids).items():
        if times > 1:
            yield field, f"the {noun} '{each}' is listed more than once"


ARCTIC = Map.model_validate_json(files(__package__).joinpath("map.json").read_bytes())
