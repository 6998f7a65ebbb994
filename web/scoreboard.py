"""Any ruleset's view, laid out to be read across a hall. It goes by the view's shape alone."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from rules.values import Json

# More would not fit a screen.
MOST_FIGURES, MOST_PANELS, MOST_COLUMNS, MOST_ROWS, LONGEST_TEXT = 6, 2, 5, 14, 40
UNSHOWN = ("name", "id")


class Panel(NamedTuple):
    key: str
    columns: list[str]
    rows: list[tuple[str, list[Any]]]
    more: int  # Rows that are left out.


class Scoreboard(NamedTuple):
    figures: Json  # Of the whole game.
    sides: dict[str, Json]
    panels: list[Panel]


def scoreboard_of(game: Json, sides: Collection[str]) -> Scoreboard:
    """Whatever is kept by side goes on that side's card, and each other collection is a table."""
    cards, collections = {side: dict[str, Any]() for side in sides}, dict[str, Json]()
    for key, part in game.items():
        listed = isinstance(part, list) and not _is_figure(part)
        things = {str(number): each for number, each in enumerate(part, 1)} if listed else part
        if isinstance(things, Mapping) and things and not _is_engines(key, things):
            if things.keys() <= cards.keys():
                for side, own in things.items():
                    cards[side] |= _figures(own if isinstance(own, Mapping) else {key: own})
            else:
                collections[key] = things
    shown = list(collections.items())[:MOST_PANELS]
    rows, columns = MOST_ROWS // (1 + any(cards.values())), MOST_COLUMNS // max(1, len(shown))
    return Scoreboard(
        figures=_few({key: value for key, value in game.items() if _is_figure(value)}),
        sides={side: _few(card) for side, card in cards.items()} if any(cards.values()) else {},
        panels=[panel for key, things in shown if (panel := _panel(key, things, rows, columns)).columns],
    )


def _panel(key: str, things: Json, most: int, widest: int) -> Panel:
    rows = {
        name: dict(_figures(each if isinstance(each, Mapping) else {"": each}))
        for name, each in things.items()
    }
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))[:widest]
    cells = [(name, [row.get(column) for column in columns]) for name, row in rows.items()]
    return Panel(key, columns, cells[:most], max(0, len(cells) - most))


def _figures(thing: Json) -> Iterator[tuple[str, Any]]:
    for key, value in thing.items():
        if key not in UNSHOWN and _is_figure(value):
            yield key, value
        elif key not in UNSHOWN and isinstance(value, Mapping):
            yield from (
                (name, each) for name, each in value.items() if name not in thing and _is_figure(each)
            )


def _is_figure(value: Any) -> bool:
    """A null is left out, since it is mostly a secret."""
    if isinstance(value, list):
        return 0 < len(value) <= 3 and all(map(_is_figure, value))
    return value is not None and not isinstance(value, Mapping) and len(str(value)) <= LONGEST_TEXT


def _is_engines(key: str, things: Json) -> bool:
    """The settings and the combat tables in force. A game's own `tables` are shown."""
    return key == "settings" or all(
        isinstance(each, Mapping) and "stand_in" in each for each in things.values()
    )


def _few(figures: Json) -> Json:
    return dict(list(figures.items())[:MOST_FIGURES])
