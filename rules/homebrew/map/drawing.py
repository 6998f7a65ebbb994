"""What `map.html` draws. It is made from one seat's view alone, so its markup can hold no secret."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from rules.homebrew.map.placing import place
from rules.prose import counted
from rules.seats import COLOURS
from rules.values import Json

FEW_AREAS = 30  # So few leave room for the forces' names.
CELLS = {"square": "M-50-50h100v100h-100z", "hex": "M-58 0l29-50h58l29 50-29 50h-58z"}
# One for each colour, on a tile of 12 by 12.
PATTERNS = (
    "M0 6h12", "M0 12L12 0M-3 3L3-3M9 15l6-6", "M6 0v12", "M6 6h0", "M0 0l12 12M9-3l6 6M-3 9l6 6",
    "M0 6h12M6 0v12", "M0 9l6-6 6 6", "M0 0l12 12M0 12L12 0", "M3 3h3M9 9h0", "M3 0l6 6-6 6",
    "M3 3h6v6H3z", "M6 3v3",
)  # fmt: skip


class Chip(NamedTuple):
    """One force, several of a side, or a count of the rest."""

    side: str | None
    text: str
    forces: list[str]
    stale: bool = False  # It is a last sighting.


def draw(
    game: Json, colours: Mapping[str, str], own: str = "", word: str = "", *, framed: bool = False
) -> Json:
    """`own` is the force to look for first, and `word` is that for a period."""
    areas, picture, grid = game["areas"], game["map"]["picture"], game["map"]["grid"]
    roomy = len(areas) <= FEW_AREAS and not grid
    places = place(
        tuple((key, None if None in (xy := (each["x"], each["y"])) else xy) for key, each in areas.items()),
        tuple(tuple(link["ends"]) for link in game["links"].values()),
        0.866 if grid == "hex" else picture["width"] / picture["height"] if picture and not grid else 1,
        135 if roomy else 100,
        bool((framed or picture) and not grid),
    )
    at, numbers = places.drawn, {side: COLOURS.index(colour) for side, colour in colours.items()}
    present, fought_for = _present(game, own), {battle["area"] for battle in game["battles"]}
    slots = [(0, 38 + 28 * n) for n in range(3)] if roomy else [(x, y) for y in (4, 31) for x in (-24, 24)]
    slots = slots if roomy or grid else slots[2:]
    return {
        "whole": places.whole,
        "frame": places.whole if grid else places.frame,
        "picture": picture,
        "roomy": roomy,
        "framed": framed,
        "terse": all(len(area["name"]) <= 5 for area in areas.values()),  # So its names can be larger.
        "cell": CELLS.get(grid),
        "sides": [
            (game["sides"][side]["name"], number, PATTERNS[number]) for side, number in numbers.items()
        ],
        "links": [*_links(game["links"], at, on_a_grid=bool(grid))],
        "orders": [
            " ".join("{},{}".format(*at[area]) for area in (force["area"], *force["order"]["route"]))
            for force in game["forces"].values()
            if force.get("order")
        ],
        "areas": [
            {
                "key": key,
                "at": at[key],
                "given": [f"{round(each, 1):g}" for each in places.given[key]],
                "name": _cut(area["name"], 16 if roomy else 12),
                "condensed": not roomy and len(area["name"]) > 7,  # Or it would run into its neighbours.
                "whole_name": " ".join(area["name"].split()),
                "owner": numbers.get(area["owner"]),
                "battle": key in fought_for,
                "told": _told(game, key, present[key], word),
                "chips": [
                    {
                        **chip._asdict(),
                        "side": numbers.get(chip.side or ""),
                        "at": (at[key][0] + x - width // 2, at[key][1] + y),
                        "width": width,
                        "own": own in chip.forces,
                    }
                    for (x, y), chip in zip(
                        slots, _chips(game, present[key], len(slots), roomy), strict=False
                    )
                    for width in [max(46, 24 + 10 * len(chip.text)) if roomy else 46]
                ],
            }
            for key, area in areas.items()
        ],
    }


def _present(game: Json, own: str) -> dict[str, list[str]]:
    """By area, with the last sightings."""
    found, forces = defaultdict(list), game["forces"]
    ours = forces.get(own, {}).get("side")
    for key, force in sorted(
        forces.items(),
        key=lambda each: ("last_seen" in each[1], each[1]["side"] != ours, each[1]["side"], each[0] != own),
    ):
        if force["on_map"] and (area := force.get("last_seen", force).get("area")):
            found[area].append(key)
    return found


def _chips(game: Json, keys: list[str], room: int, roomy: bool) -> list[Chip]:
    def chip(key: str) -> Chip:
        force = game["forces"][key]
        stale = "last_seen" in force
        age = f" −{game['turn'] - force['last_seen']['period']}".replace(" −0", "") if stale else ""
        return Chip(
            force["side"],
            _cut(force["name"], 13) + "?" * stale + age if roomy else _initials(force["name"]),
            [key],
            stale,
        )

    chips = [*map(chip, keys)]
    if len(chips) > room:
        groups = [list(group) for _, group in groupby(chips, lambda each: (each.side, each.stale))]
        chips = [
            first._replace(text=f"×{1 + len(rest)}", forces=[each.forces[0] for each in (first, *rest)])
            if rest
            else first
            for first, *rest in groups
        ]
    if len(chips) > room:
        others = [key for each in chips[room - 1 :] for key in each.forces]
        chips[room - 1 :] = [Chip(None, f"+{len(others)}", others)]
    return chips


def _initials(name: str) -> str:
    """Or its number, if it has one."""
    words, number = name.split(), re.search(r"(?<![0-9])[0-9]{1,3}(?![0-9])", name)
    return number[0] if number else words[0][0] + words[-1][0] if words[1:] else name[:2]


def _told(game: Json, key: str, keys: list[str], word: str) -> str:
    area, sides = game["areas"][key], game["sides"]
    parts = [area["name"] + (f", held by {sides[area['owner']]['name']}" if area["owner"] else "")]
    for force in map(game["forces"].get, keys):
        seen = f", {age_of(game, force, word)}" if "last_seen" in force else ""
        parts.append(f"{force['name']} ({sides[force['side']]['name']}){seen}")
    return ". ".join(parts) + "."


def age_of(game: Json, force: Json, word: str) -> str:
    age = game["turn"] - force["last_seen"]["period"]
    return f"last seen {counted(age, word)} ago" if age > 0 else f"last seen this {word}"


def _links(links: Json, at: Mapping[str, tuple[int, int]], *, on_a_grid: bool) -> Iterator[Json]:
    """A grid's own need no line."""
    for link in links.values():
        (x1, y1), (x2, y2) = (at[end] for end in link["ends"])
        middle, note = ((x1 + x2) // 2, (y1 + y2) // 2), _note(link)
        if not on_a_grid or note or link["one_way"] or abs(complex(x1 - x2, y1 - y2)) > 110:
            points = f"{x1},{y1} {middle[0]},{middle[1]} {x2},{y2}"
            yield {
                "points": points,
                "middle": middle,
                "note": note,
                "closed": link["closed"],
                "one_way": link["one_way"],
            }


def _note(link: Any) -> str:
    return "✕" if link["closed"] else "" if link["cost"] in (1, None) else f"{link['cost']:g}"


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"
