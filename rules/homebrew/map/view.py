"""The map's part of a seat's view."""

from typing import Literal

from pydantic import Field

from rules.homebrew.book.cast import PICTURE, Cast
from rules.homebrew.book.grids import grid_in
from rules.homebrew.language.kinds import CAMPAIGN, number_of
from rules.homebrew.map.tables import Tables
from rules.homebrew.state import State
from rules.values import Frozen, Json


class PictureView(Frozen):
    hash: str = Field(description="For `GET /pictures/{hash}`.")
    width: int
    height: int


class MapView(Frozen):
    picture: PictureView | None = Field(description="If there is one, X and Y are hundredths of its size.")
    grid: Literal["square", "hex"] | None


class OrderView(Frozen):
    route: list[str] = Field(description="The areas that it has still to enter.")
    progress: float = Field(description="How much of the first link's cost it has behind it.")
    bells: int | None = Field(description="As things are now. Null if it is held up.")


class SightingView(Frozen):
    area: str
    period: int


class BattleView(Frozen):
    area: str
    forces: list[str]
    table: str | None
    queued: bool = Field(description="It waits for a table.")
    reports: dict[str, str | None] = Field(
        description="The winner, by the side that says so. Null is a draw."
    )


class ChallengeView(Frozen):
    force: str
    against: str
    area: str


class ReportLine(Frozen):
    text: str
    rule: str | None


class ReportView(Frozen):
    sees: list[str] = Field(description="The enemies that are within its own sight.")
    changes: list[ReportLine] = Field(description="At the last bell, and since.")


def view_map(cast: Cast) -> MapView:
    found = PICTURE.fullmatch(cast.rows["campaign"][CAMPAIGN]["picture"])
    picture = found and PictureView(hash=found[1], width=int(found[2]), height=int(found[3]))
    return MapView.model_validate({"picture": picture, "grid": grid_in(cast.sheets["areas"])})


def place_of(area: Json) -> dict[str, float | None]:
    return {key: None if area.get(key) is None else float(number_of(area[key])) for key in "xy"}


def view_battles(state: State) -> list[BattleView]:
    tables = Tables(state.things, state.battles)
    return [
        BattleView(
            area=area,
            forces=sorted(battle.forces),
            table=battle.table,
            queued=not (battle.table or battle.reports) and bool(tables.fit_for(area)),
            reports=battle.reports,
        )
        for area, battle in state.battles.items()
    ]
