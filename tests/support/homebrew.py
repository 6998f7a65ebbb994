"""Small workbooks, written as CSV text for each sheet."""

from rules.homebrew.layout import SHEETS
from rules.homebrew.workbook import read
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


def told(game, seat):
    return " ".join(event["text"] for event in game.seen_by(seat))
