"""A campaign's story, cut into its hours or turns."""

from collections import defaultdict
from dataclasses import dataclass, field

from rules.engine.corrections.replacements import HistoryCorrected, SecretResealed
from rules.engine.desk.clock import BellRang, ClockStarted
from rules.engine.log.records import ShownEvent
from rules.engine.proof.chronicle import Chronicle
from rules.prose import capitalised


@dataclass
class Period:
    number: int
    title: str
    ends_at: int = 0  # The entry after which its board is drawn.
    story: list[ShownEvent] = field(default_factory=list)
    by_side: dict[str, list[ShownEvent]] = field(default_factory=lambda: defaultdict(list))


def word_for(chronicle: Chronicle) -> str:
    own = chronicle.ruleset.pages.period
    return capitalised(chronicle.cast.game.hour_word()) if own == "Hour" else own


def periods_of(chronicle: Chronicle, left_out: set[str]) -> list[Period]:
    pages = chronicle.ruleset.pages
    ends, word = pages.period_ends, word_for(chronicle)
    seats, periods = chronicle.cast.seats | chronicle.cast.departed, dict[int, Period]()
    current = 0 if BellRang.tag in ends else 1
    for seq, event in chronicle.standing():
        if BellRang.tag not in ends:
            number = current = current + (event.type in ends)
        else:  # A bell's ticks, and a late report, belong to an hour that is over.
            number = event.hour
            if isinstance(event.data, BellRang | ClockStarted):
                current = number + isinstance(event.data, BellRang)
        period = periods.setdefault(
            number, Period(number, f"{word} {number}" if number else "Before the start")
        )
        if number == current:
            period.ends_at = seq
        if event.action in left_out or isinstance(event.data, HistoryCorrected | SecretResealed):
            continue
        if not (event.type in pages.bookkeeping or (event.data.routine and event.data.of_campaign)):
            period.story.append(event)
        sender = seats.get(event.on_behalf_of or event.seat or "")
        if event.input and sender and sender.side:
            period.by_side[sender.side].append(event)
    return [periods[number] for number in sorted(periods)]
