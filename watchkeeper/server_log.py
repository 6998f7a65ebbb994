"""What keeps a server's log safe to share and short enough to read."""

import logging
import re
from threading import Lock

from cachetools import TTLCache

# Tokens, seeds and keys; join links; passwords in URLs; and the values that pydantic and PostgreSQL quote.
SECRETS = re.compile(
    r"[0-9a-f]{32,}|(?<=/join/)\S+|(?<=:)[^\s:/@]+(?=@)|(?<=input_value=).*|(?<=DETAIL:).*|(?<=CONTEXT:).*"
)


class Redacting(logging.Formatter):
    """Nothing logs a secret on purpose. This is for the paths and values that a traceback may bring along."""

    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub("…", super().format(record))


class OnceAMinute(logging.Filter):
    """An outage is met again every second. Messages that differ only in numbers and IDs count as one."""

    def __init__(self) -> None:
        super().__init__()
        self._told: TTLCache[object, bool] = TTLCache(maxsize=1000, ttl=60)
        self._lock = Lock()

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info and record.exc_info[0]
        key = record.name, error, re.sub(r"[0-9a-f-]*\d[0-9a-f-]*", "", record.getMessage()[:300])
        with self._lock:
            if new := key not in self._told:
                self._told[key] = True
        return new
