"""Where each release's fixtures are, and how today's answers are held against them."""

import gzip
import json
from pathlib import Path

FOLDER = Path(__file__).parent
RELEASES = sorted(file.parent for file in FOLDER.glob("*/release.json"))


def read_text(file):
    data = file.read_bytes()
    return (gzip.decompress(data) if file.suffix == ".gz" else data).decode()


def read_json(file):
    return json.loads(read_text(file))


def write_text(file, text):
    """Never over a file that is there."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("xb") as stream:
        stream.write(gzip.compress(text.encode(), mtime=0) if file.suffix == ".gz" else text.encode())


def write_json(file, value):
    write_text(file, json.dumps(value, indent=None if file.suffix == ".gz" else 1, ensure_ascii=False) + "\n")


def lost(released, today, path=""):
    """Each value of a release's JSON that is gone or different. An object may gain fields."""
    if isinstance(released, dict) and isinstance(today, dict):
        return [
            loss
            for key, value in released.items()
            for loss in (
                lost(value, today[key], f"{path}.{key}") if key in today else [f"{path}.{key} is gone"]
            )
        ]
    if isinstance(released, list) and isinstance(today, list) and len(released) == len(today):
        pairs = enumerate(zip(released, today, strict=True))
        return [loss for number, pair in pairs for loss in lost(*pair, f"{path}.{number}")]
    return [] if released == today else [f"{path} was {released!r:.200}, and is {today!r:.200}"]
