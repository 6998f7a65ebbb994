"""Small workbooks, written as CSV text for each sheet."""

import io

from PIL import Image, ImageDraw

from rules.homebrew.layout import SHEETS
from rules.homebrew.workbook import example, read
from rules.malformed import Malformed
from rules.sheets import read_csvs
from tests.support.memory import Game

BASE = {
    "sides": "Name,Allies\nNorth\nSouth\nEast,South",
    "areas": "Name,Owner,Worth\nKeep,North,3\nFord,North,1\nMoor,,2\nPort,South,4",
    "links": "From,To\nKeep,Ford\nFord,Moor\nMoor,Port",
    "forces": "Name,Side,Area,Strength\nGuards,North,Ford,6\nScouts,North,Moor,1\n"
    "Raiders,South,Moor,4\nPikes,East,Port,5",
}
VALUES, RULES = "Name,Of,Start,Least,Most,Seen by,Formula\n", "ID,When,For each,If,Do\n"
BUTTONS = "Name,Of,Who,Asks,Only if,Once per\n"


def rows(heading, *lines):
    """Each line has its cells between bars."""
    quoted = (
        ",".join('"' + cell.strip().replace('"', '""') + '"' for cell in line.split("|")) for line in lines
    )
    return heading + "\n".join(quoted)


WATER = rows(
    VALUES, "Water|force|3|0|3|own side", "Thirst|force||||own side|if(water < 2, -1, 0) + count(areas)"
)


def scenario(**sheets):
    files = {f"{name.title()}.csv": text.encode() for name, text in (BASE | sheets).items() if text}
    return {name: [] for name in SHEETS} | read(read_csvs(files))["scenario"]


def playing(*, seats=None, settings=None, **sheets):
    return Game("homebrew", seats=seats, settings=settings or {}, **scenario(**sheets))


def faults(**sheets):
    try:
        scenario(**sheets)
    except Malformed as error:
        return [str(fault) for fault in error.faults]
    return []


def values(game, thing=None, seat="umpire"):
    view = game.view(seat)
    return {**view["sides"], **view["areas"], **view["forces"]}[thing]["values"] if thing else view["values"]


def press(game, seat, button, subject=None, dice=(), **inputs):
    return game.act(
        seat, "press", {"button": button, "subject": subject, "hour": game.hour, "inputs": inputs}, dice
    )


def order(game, force, to, *via, seat=None):
    return game.act(seat or force, "order_move", force=force, to=to, via=via, hour=game.hour)


def places(game, seat="umpire"):
    return {key: force["area"] for key, force in game.view(seat)["forces"].items() if "area" in force}


def shipped(name):
    return {sheet: [] for sheet in SHEETS} | example(name)["scenario"]


def told(game, seat):
    return " ".join(event["text"] for event in game.seen_by(seat))


def picture(kind="PNG", size=(900, 600), mode="RGB"):
    file, drawn = io.BytesIO(), Image.new(mode, size, "wheat")
    ImageDraw.Draw(drawn).ellipse((-size[0] // 4, size[1] // 2, size[0] // 3, 2 * size[1]), "lightblue")
    drawn.save(file, kind)
    return file.getvalue()


def crowded(*, grid):
    """Twelve sides, 200 areas and 200 forces. With no grid, it has long names and links, but no X or Y."""
    names = [f"{chr(65 + n // 10)}{n % 10 + 1}" + " Queenswood"[: n % 12] * (not grid) for n in range(200)]
    pairs = [
        (n, n + step) for n in range(200) for step in (1, 10) if n + step < 200 and (n % 10, step) != (9, 1)
    ]
    return scenario(
        sides=rows("Name\n", *(f"Side {n}" for n in range(12))),
        areas=rows(
            "Name,Grid,Owner\n",
            *["Map|20 x 10 hexes"] * grid,
            *(f"{at}||Side {n * 12 // 200}" for n, at in enumerate(names)),
        ),
        links=not grid and rows("From,To\n", *(f"{names[a]}|{names[b]}" for a, b in pairs if (a + b) % 7)),
        forces=rows(
            "Name,Side,Area\n",
            *(f"Force {n}|Side {n * 12 // 200}|{names[n - n % 5 * (n % 3 == 0)]}" for n in range(200)),
        ),
    )


def touch(page, area):
    """Taps an area of the map where it is drawn, whatever is drawn over it."""
    page.locator(f'.map [data-area="{area}"] .ground').click(force=True)
