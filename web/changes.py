"""A page that is open is sent only the lines that it does not have yet."""

from hashlib import sha256
from threading import Lock

from cachetools import LRUCache
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from pydantic_core import to_json

VERSION = (
    "Watchkeeper-Version"  # Of the page: in a request the one that is held, and in an answer the new one.
)
MOST_BYTES = 32_000_000

_sent: LRUCache[tuple[int, str], bytes] = LRUCache(MOST_BYTES, getsizeof=len)
_lock = Lock()


def only_changes(request: HttpRequest, response: HttpResponseBase, seat: int) -> None:
    """It becomes a JSON list of new lines, and of `[first, after]` for each run of the old ones."""
    held = request.headers.get(VERSION)
    if held is None or not isinstance(response, HttpResponse) or len(page := response.content) > MOST_BYTES:
        return
    response[VERSION] = version = sha256(page).hexdigest()[:24]
    with _lock:
        old, _sent[seat, version] = _sent.pop((seat, held), None), page
    if old:
        response.content = to_json(_runs(old.decode().split("\n"), page.decode().split("\n")))
        response["Content-Type"] = "application/json"


def _runs(old: list[str], new: list[str]) -> list[str | list[int]]:
    places, runs = {line: place for place, line in reversed([*enumerate(old)])}, list[str | list[int]]()
    for line in new:
        if runs and isinstance(run := runs[-1], list) and old[run[1] : run[1] + 1] == [line]:
            run[1] += 1
        else:
            runs.append([places[line], places[line] + 1] if line in places else line)
    return runs
