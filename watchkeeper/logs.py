"""Nothing logs a secret on purpose. This is for the paths and values that a traceback may bring along."""

import logging
import re

# Tokens, seeds and keys; join links; passwords in URLs; and the values that pydantic and PostgreSQL quote.
SECRETS = re.compile(
    r"[0-9a-f]{32,}|(?<=/join/)\S+|(?<=:)[^\s:/@]+(?=@)|(?<=input_value=).*|(?<=DETAIL:).*|(?<=CONTEXT:).*"
)


class Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub("…", super().format(record))
