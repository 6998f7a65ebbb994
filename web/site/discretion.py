"""What an organiser may leave out of a site: the players' names, and what was said in private."""

import re
from collections.abc import Iterable, Iterator
from html import escape, unescape

from rules.engine.desk.briefings import BriefingGiven
from rules.engine.desk.free_rolls import DiceRolled
from rules.engine.desk.messages import MessageEvent
from rules.engine.desk.sealed_orders import OrdersAnswered
from rules.engine.desk.seat_changes import SeatReissued
from rules.engine.desk.table_umpires import NoteMade
from rules.engine.proof.chronicle import Chronicle
from rules.lifecycle import SeatAdded
from rules.seats import EVERYONE

SHORTEST_PART = 3  # Of a name, in letters, to be struck out by itself.


def private_actions(chronicle: Chronicle) -> set[str]:
    """Those that said something in private, and any that names one of them and so may quote it."""
    found: set[str] = set()
    for entry, event in zip(chronicle.entries, chronicle.logged, strict=True):
        said = isinstance(event.data, MessageEvent | BriefingGiven | OrdersAnswered | NoteMade | DiceRolled)
        if (said and event.audience != EVERYONE) or not found.isdisjoint(
            re.findall(r'"([\w-]+)"', entry.body)
        ):
            found.add(event.action)
    return found


def without_names(html: str, chronicle: Chronicle, games: Iterable[str]) -> str:
    """Each name that a seat was given, and each word of it in what somebody wrote.

    `games` are the game's own names. A word of one stays, since striking that out would give it away.
    """
    if not (names := set(_names(chronicle))):
        return html
    kept = {word.casefold() for name in games for word in name.split()}
    words = {word for name in names for word in name.split() if len(word) >= SHORTEST_PART}
    whole, parts = _any_of(names), _any_of({*names, *(word for word in words if word.casefold() not in kept)})

    def struck(text: re.Match[str]) -> str:
        plain = re.sub(whole, "a player", re.sub(rf" \({whole}\)", "", unescape(text[0])))
        written = re.sub("“.*”", lambda quote: re.sub(parts, "a player", quote[0]), plain, flags=re.DOTALL)
        return escape(re.sub(parts, lambda word: word[0] if word[0].islower() else "a player", written))

    return re.sub(r"(?<=>)[^<]+", struck, html)


def _any_of(texts: Iterable[str]) -> str:
    """In any case, and with either kind of apostrophe."""
    each = (
        re.sub("['\u2019]", "['\u2019]", re.escape(text)) for text in sorted(texts, key=len, reverse=True)
    )
    return rf"(?<!\w)(?i:{'|'.join(each)})(?!\w)"


def _names(chronicle: Chronicle) -> Iterator[str]:
    for event in chronicle.logged:
        given = event.data.player if isinstance(event.data, SeatAdded | SeatReissued) else None
        yield from filter(None, (event.player, given))
