"""What a rehearing and a fairness report found, in lines of plain words."""

from collections.abc import Iterator

from rules.engine.log.findings import Findings
from rules.engine.log.releases import FIRST
from rules.engine.proof.fairness import NO_SEAT, Fairness, percent
from rules.engine.proof.rehearing import Rehearing
from rules.prose import counted, listed


def of_rehearing(heard: Rehearing, found: Findings) -> Iterator[str]:
    but = f", but for {len(heard.unsettled)} that cannot be settled here" if heard.unsettled else ""
    actions = counted(heard.actions, "action")
    yield f"The rules give every outcome up to entry {heard.checked_to}: {actions}{but}."
    if found.face_down:
        yield (
            f"Entry {found.first_face_down} is face down, so nothing from there on can be decided again. "
            "An export of an umpire with no side, or any after the end, has none."
        )
    if heard.releases == [FIRST]:
        yield f"It does not say which release decided it, as campaigns begun with {FIRST} do not."
    else:
        yield f"It was decided by release {listed(heard.releases, 'and then')}."
    if heard.reworded:
        yield "These are worded otherwise than this release words them. See that they mean the same."
        yield from heard.reworded
    yield from (f"Unsettled: {line}" for line in heard.unsettled)
    yield from (f"The umpire's doing: {line}" for line in heard.doings)


def of_fairness(report: Fairness) -> Iterator[str]:
    for each in report.dice:
        dice = counted(
            each.dice, *(f"{'real' if each.entered else 'server'} {noun}" for noun in ("die", "dice"))
        )
        whose = each.name if each.name == NO_SEAT else f"{each.of.capitalize()} {each.name}"
        yield (
            f"{whose}: {dice} came to {each.total}, against {each.expected:.1f} "
            f"expected. The chance of such a gap is {percent(each.chance)}."
        )
    yield report.on_chance
    for umpire in report.umpires:
        upheld, rejected = (
            listed(f"{name} ({count})" for name, count in each.items())
            for each in (umpire.upheld, umpire.rejected)
        )
        rulings = counted(umpire.rulings, "ruling")
        yield f"{umpire.name}: {rulings}. Disputes upheld: {upheld}. Rejected: {rejected}."
