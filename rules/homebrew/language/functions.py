"""The functions of formulas, and the groups of things that some of them take."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from itertools import compress
from math import ceil, floor, inf
from typing import Any, NamedTuple

from rules.dice import read_roll
from rules.homebrew.book.cast import GROUPS, Value
from rules.homebrew.book.rows import unknown
from rules.homebrew.language.formulas import FAULTY, Compiler, Formula, Run, Tested, every
from rules.homebrew.language.grammar import Node, unquoted
from rules.homebrew.language.kinds import THINGS, Kind, Unworkable, exact, key_of
from rules.homebrew.language.world import SIDE_IS, Place
from rules.prose import listed
from rules.sheets import slug


class Group(NamedTuple):
    members: Callable[[Place], list[str]]
    tested: Tested
    size: int  # About.


def group_of(compiler: Compiler, node: Node) -> Group | None:
    name, *condition = compiler.nodes(node)
    if (
        node.data not in ("place", "where")
        or (node.data == "place" and condition)
        or name.lower() not in GROUPS
    ):
        compiler.refuse(f"it needs a group here: {listed(GROUPS, 'or')}, perhaps with a where")
        return None
    tested = Tested(GROUPS[name.lower()])
    hostile_to = compiler.side.run if name.lower() == "enemies" else None
    size = len(compiler.book.cast.names.get(tested.kind, ())) or 100
    parts = (
        [] if not condition else compiler.nodes(condition[0]) if condition[0].data == "both" else condition
    )
    with _testing(compiler, tested, 1):
        equal = {number: found for number, part in enumerate(parts) if (found := _equality(compiler, part))}
    own = [n for n, (value, wanted) in equal.items() if wanted.own and SIDE_IS.get(tested.kind) == value.key]
    # An area narrows the group down further than a side does.
    indexed = min(equal, key=lambda n: equal[n][0].kind == "side", default=-1)
    index = equal.get(indexed)
    tested.own = bool(own)
    size = 1 + size // len(compiler.book.cast.names[index[0].kind] or "?") if index else size
    with _testing(compiler, tested, size):
        # The test of the side goes first, so that no other side's secret can make the rest fail.
        order = sorted(range(len(parts)), key=lambda n: n not in own)
        tests = {n: compiler.of_kind(parts[n], "yes/no") for n in order}
    tests.pop(indexed, None)
    passes = every([*tests.values()]) if tests else None

    shared = not hostile_to and all(_is_alike_for_all(compiler, parts[n]) for n in tests)

    def members(place: Place) -> list[str]:
        world, wanted = place.world, index and index[1].run(place)
        found = world.having(index[0], wanted) if index else world.all_of(tested.kind)
        world.spend(len(found))
        if shared and (members, wanted) in world.groups:
            return world.groups[members, wanted]
        if hostile_to:
            friends, forces = world.cast.friends.get(hostile_to(place), ()), world.things["force"]
            found = [each for each in found if forces[each]["side"] not in friends]
        if passes:
            found = [*compress(found, _for_each(place, found, passes))]
        if shared:
            world.groups[members, wanted] = found
        return found

    return Group(members, tested, size)


def _is_alike_for_all(compiler: Compiler, test: Node) -> bool:
    """Whether it gives one answer whoever the subject is, so that many subjects can share it."""
    own = ("this", *compiler.names)
    return not any(
        node.data == "call" or (node.data == "place" and key_of(str(node.children[0])) in own)
        for node in test.iter_subtrees()
    )


def _equality(compiler: Compiler, node: Node) -> tuple[Value, Formula] | None:
    """For `owner = this.side`: the value of the thing tested, and what does not depend on that thing."""
    tested = compiler.tested
    if not tested or node.data != "comparison" or node.children[1] != "=":
        return None
    left, _, right = compiler.nodes(node)
    for name, other in ((left, right), (right, left)):
        key = key_of(name.children[0]) if name.data == "place" and len(name.children) == 1 else ""
        value = compiler.book.cast.values[tested.kind].get(key)
        if value and not value.formula and value.kind in THINGS and other.data in ("place", "text"):
            tested.used, reads = False, len(compiler.reads)
            wanted = compiler.as_kind(compiler.compile(other), value.kind)
            del compiler.reads[reads:]  # It is compiled again, once it is known whose the things are.
            if not tested.used:
                return value, wanted
    return None


@contextmanager
def _testing(compiler: Compiler, tested: Tested, size: int) -> Iterator[None]:
    outer = compiler.tested, compiler.times
    compiler.tested, compiler.times = tested, compiler.times * size
    compiler.work += compiler.times
    yield
    compiler.tested, compiler.times = outer


def _for_each(place: Place, things: list[str], run: Run) -> list[Any]:
    outer, found = place.it, []
    try:
        for place.it in things:
            found.append(run(place))
    finally:
        place.it = outer
    return found


def _takes(compiler: Compiler, arguments: list[Node], counts: range, example: str) -> bool:
    if len(arguments) not in counts:
        compiler.refuse(f"write it like {example}")
    return len(arguments) in counts


def _if(compiler: Compiler, arguments: list[Node]) -> Formula:
    if not _takes(compiler, arguments, range(3, 4), "if(water = 0, -2, 0)"):
        return FAULTY
    test = compiler.of_kind(arguments[0], "yes/no")
    one, other = compiler.alike(*map(compiler.compile, arguments[1:]))
    return Formula(lambda place: one.run(place) if test(place) else other.run(place), one.kind)


def _rounding(name: str, rounded: Callable[[Any], int], compiler: Compiler, arguments: list[Node]) -> Formula:
    if not _takes(compiler, arguments, range(1, 2), f"{name}(strength / 2)"):
        return FAULTY
    run = compiler.of_kind(arguments[0], "number")
    return Formula(lambda place: inf if (number := run(place)) == inf else rounded(number), "number")


def _over(combine: Callable[[list[Any]], Any], compiler: Compiler, arguments: list[Node]) -> Formula:
    """Of numbers, or of `worth of areas`. With no things at all it is 0."""
    if len(arguments) > 1 or arguments[0].data != "each":
        runs = [compiler.of_kind(each, "number") for each in arguments]
        return Formula(lambda place: exact(combine([run(place) for run in runs])), "number")
    each, things = compiler.nodes(arguments[0])
    if not (group := group_of(compiler, things)):
        return FAULTY
    with _testing(compiler, group.tested, group.size):
        run = compiler.of_kind(each, "number")
    return Formula(lambda place: exact(combine(_for_each(place, group.members(place), run) or [0])), "number")


def _count(compiler: Compiler, arguments: list[Node]) -> Formula:
    if not _takes(compiler, arguments, range(1, 2), "count(areas where owner = this)"):
        return FAULTY
    group = group_of(compiler, arguments[0])
    return Formula(lambda place: len(group.members(place)), "number") if group else FAULTY


def _distance(compiler: Compiler, arguments: list[Node]) -> Formula:
    if not _takes(
        compiler, arguments, range(1, 3), "distance(areas where depot, areas where owner = this.side)"
    ):
        return FAULTY
    groups = [group for each in arguments if (group := group_of(compiler, each))]
    area = compiler.book.cast.values[compiler.subject].get("area")
    if compiler.subject != "area" and not (area and compiler.book.kind_of(area) == "area"):
        return compiler.refuse("a distance is from a force or an area; change For each or Of")
    if any(group.tested.kind != "area" for group in groups):
        return compiler.refuse("a distance is to areas, and through areas")
    if len(groups) < len(arguments):
        return FAULTY
    compiler.reads.append((compiler.book.cast.values["link"]["closed"], False))
    start = compiler.value_of(compiler.this, area).run if area else compiler.this.run
    goals, through = groups[0].members, groups[1].members if groups[1:] else lambda place: None
    return Formula(lambda place: place.world.distance(start(place), goals(place), through(place)), "number")


def _roll(compiler: Compiler, arguments: list[Node]) -> Formula:
    if len(arguments) > 1 or arguments[0].data != "text":
        return compiler.refuse('write it like roll("2d6")')
    if not compiler.may_roll or compiler.tested:
        return compiler.refuse("dice are rolled only on the Rules sheet, and not inside a where")
    try:
        read_roll(dice := unquoted(arguments[0].children[0]))
    except ValueError as error:
        return compiler.refuse(str(error))
    compiler.rolls = True
    return Formula(lambda place: place.roll(place, dice), "number")


def _lookup(compiler: Compiler, arguments: list[Node]) -> Formula:
    if not _takes(
        compiler, arguments, range(2, 4) if arguments[0].data == "text" else range(0), 'lookup("Weather", 7)'
    ):
        return FAULTY
    name, tables = unquoted(arguments[0].children[0]), compiler.book.tables
    number = compiler.compile(arguments[1])
    row = compiler.as_kind(number, "number").run
    column = compiler.compile(arguments[2]) if arguments[2:] else None
    if not (table := tables.get(slug(name))):
        return compiler.refuse(unknown("table", name, (each.name for each in tables.values())))
    if column and column.kind != "number":
        column = compiler.as_kind(column, "text")
    if (heading := column.constant if column else "result") is not None and table.column(heading) is None:
        return compiler.refuse(f"name a column of {table.name}: {listed(table.columns, 'or')}")
    if number.kind == "number" and arguments[1].data == "call" and arguments[1].children[0].lower() == "roll":  # type: ignore[union-attr]
        dice, sides, added = read_roll(unquoted(compiler.nodes(arguments[1])[1].children[0]))
        try:
            for result in (dice + added, dice * sides + added):
                table.look_up(result, table.columns[0] if table.columns else "")
        except Unworkable as error:
            compiler.refuse(f"{error}, which these dice can roll")
    wanted = column.run if column else lambda place: "result"
    kind: Kind = table.kind
    return Formula(lambda place: table.look_up(row(place), wanted(place)), kind)


FUNCTIONS: dict[str, Callable[[Compiler, list[Node]], Formula]] = {
    "if": _if,
    "min": partial(_over, min),
    "max": partial(_over, max),
    "sum": partial(_over, sum),
    "count": _count,
    "floor": partial(_rounding, "floor", floor),
    "ceil": partial(_rounding, "ceil", ceil),
    "round": partial(_rounding, "round", lambda number: floor(number + Fraction(1, 2))),
    "distance": _distance,
    "roll": _roll,
    "lookup": _lookup,
}
