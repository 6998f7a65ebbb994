"""How much a request may bring. docs/api.md states these."""

JSON_BYTES = 1_000_000
UPLOAD_BYTES = 5_100_000  # A file at its own limit, with room for the form around it.
BACKUP_BYTES = 200_000_000  # On the organiser's page. The command takes any size.
PAGE_EVENTS = 1000
BATCH_ACTIONS = 500
STREAMS = 5000  # Of one process.


def body_bytes(path: str) -> int:
    return UPLOAD_BYTES if path.endswith(("/roster", "/workbook", "/pictures")) else JSON_BYTES
