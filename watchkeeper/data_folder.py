"""The folder in which a laptop keeps its database and keys."""

import os
import secrets
from pathlib import Path

from watchkeeper.files import written_whole

# The environment variable that overrides each key, and the file that keeps it otherwise.
KEYS = {"WATCHKEEPER_ORGANISER_TOKEN": "organiser-token", "WATCHKEEPER_SECRET_KEY": "secret-key"}
DATABASE = "watchkeeper.sqlite3"
ADDRESS = "address"  # Where it was last served, for `watchkeeper doctor`.


def location() -> Path:
    return Path(os.environ.get("WATCHKEEPER_DATA") or "watchkeeper-data").expanduser().resolve()


def database() -> Path:
    return location() / DATABASE


def key(variable: str) -> str:
    """Empty if it is neither set nor generated yet."""
    file = location() / KEYS[variable]
    return os.environ.get(variable) or (file.read_text("utf-8-sig").strip() if file.is_file() else "")


def prepare() -> None:
    """Make the folder, and each key that the environment does not give."""
    location().mkdir(mode=0o700, parents=True, exist_ok=True)
    for variable, name in KEYS.items():
        if not key(variable):
            keep(name, secrets.token_hex(32))


def keep(name: str, secret: str) -> None:
    with written_whole(location() / name) as file:
        file.write(f"{secret}\n".encode())
