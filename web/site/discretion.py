"""What an organiser may leave out of a site: the players' names, and what was said in private."""

import re
from collections.abc import Iterator

from django.utils.html import escape

from rules.engine.desk.briefings import BriefingGiven
from rules.engine.desk.messages import MessageEvent
from rules.engine.desk.sealed_orders import OrdersAnswered
from rules.engine.desk.seat_changes import SeatReissued
from rules.engine.proof.chronicle import Chronicle
from rules.lifecycle import SeatAdded
from rules.seats import EVERYONE

SHORTEST_PART = 3  # Of a name, in letters, to be struck out by itself.


def private_actions(chronicle: Chronicle) -> set[str]:
    """Those that said something in private, and any that names one of them and so may quote it."""
    found: set[str] = set()
    for entry, event in zip(chronicle.entries, chronicle.logged, strict=True):
        said = isinstance(event.data, MessageEvent | BriefingGiven | OrdersAnswered)
        if (said and event.audience != EVERYONE) or not found.isdisjoint(
            re.findall(r'"([\w-]+)"', entry.body)
        ):
            found.add(event.action)
    return found


def without_names(html: str, chronicle: Chronicle) -> str:
    """Each name that a seat was given, and each word of it, wherever it stands in the text."""
    names = sorted({escape(name) for name in _names(chronicle)}, key=len, reverse=True)
    if not names:
        return html
    words = {
        word for name in names for word in name.split() if len(word) >= SHORTEST_PART and word[0].isupper()
    }
    whole = "|".join(map(re.escape, names))
    anywhere = re.compile(rf"(?<![\w&#])(?:(?i:{whole})|{'|'.join(map(re.escape, words)) or whole})(?!\w)")

    def struck(text: re.Match[str]) -> str:
        return anywhere.sub("a player", re.sub(rf" \((?:{whole})\)", "", text[0]))

    return re.sub(r"(?<=>)[^<]+", struck, html)


def _names(chronicle: Chronicle) -> Iterator[str]:
    for event in chronicle.logged:
        given = event.data.player if isinstance(event.data, SeatAdded | SeatReissued) else None
        yield from filter(None, (event.player, given))
