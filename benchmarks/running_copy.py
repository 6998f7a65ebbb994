"""What `serve --backup-to` costs a saturated laptop, and how far `latest.zip` falls behind."""

import os
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Event
from zipfile import ZipFile

from benchmarks.load import commanders, drive
from benchmarks.rig import Campaign, Row, compared, serving
from watchkeeper import data_folder, quick_copy
from watchkeeper.running_copy import LAG_SECONDS, LATEST

ENTRIES, SECONDS, ROUNDS = 20_000, 12, 5
Sighting = tuple[float, int]  # When a copy appeared, and its last entry.


def cost() -> Iterator[Row]:
    with TemporaryDirectory(prefix="watchkeeper-bench-") as folder:
        played = Path(folder, "played")
        campaign, rates, lags = _play(played), {False: list[float](), True: list[float]()}, []
        for number in range(ROUNDS):
            for copying in (False, True) if number % 2 else (True, False):
                rate, lag, size = _round(played, campaign, copying=copying)
                rates[copying].append(rate)
                lags += [(lag, size)] if copying else []
        megabytes = sum(file.stat().st_size for file in played.glob("*.sqlite3")) / 1e6
    measure = f"Actions a second from {ENTRIES:,} entries, with the running copy and without"
    yield compared(measure, median(rates[True]), median(rates[False]), "at least 0.9")
    ratios = (f"{ours / bare:.2f}" for ours, bare in zip(rates[True], rates[False], strict=True))
    each = (" ".join(f"{rate:.0f}" for rate in rates[copying]) for copying in (True, False))
    yield Row("… in each round", next(each), next(each), " ".join(ratios))
    yield Row("The copy's greatest lag meanwhile, s", f"{max(lags)[0]:.1f}", target=f"at most {LAG_SECONDS}")
    yield Row("The zip and the database, MB", f"{lags[0][1] / 1e6:.0f}", f"{megabytes:.0f}")


def _play(data: Path) -> Campaign:
    """By real actions, so that every entry has a receipt to be copied too."""
    with serving({**os.environ, "WATCHKEEPER_DATA": str(data)}) as server:
        campaign = server.campaign()
        clients = commanders(campaign, "actions", [server.port])
        while campaign.get("hall", "state")["seq"] < ENTRIES:
            drive(clients, 1)
    return campaign


def _round(played: Path, campaign: Campaign, *, copying: bool) -> tuple[float, float, int]:
    """Each starts from the same data. Returns the rate, the greatest lag and the zip's first size."""
    with TemporaryDirectory(prefix="watchkeeper-bench-") as folder, ThreadPoolExecutor(1) as pool:
        data, latest, done = Path(folder, "data"), Path(folder, "stick", LATEST), Event()
        shutil.copytree(played, data)
        os.sync()
        options = ("--backup-to", str(latest.parent)) if copying else ()
        env = {**os.environ, "WATCHKEEPER_DATA": str(data)}
        with serving(env, "watchkeeper", "serve", *options) as server:
            clients = commanders(
                Campaign(server.http, campaign.path, campaign.tokens), "actions", [server.port]
            )
            while copying and not latest.exists():
                time.sleep(0.1)
            size, watching = latest.stat().st_size if copying else 0, pool.submit(_watch, latest, done)
            try:
                drive(clients, 1)
                rate = sum(len(waits) / sum(waits) for waits in drive(clients, SECONDS))
                time.sleep(2 * LAG_SECONDS if copying else 0)  # For the last actions' copy.
            finally:
                done.set()
        return rate, _greatest_lag(data, watching.result()) if copying else 0, size


def _watch(latest: Path, done: Event) -> list[Sighting]:
    seen, written = [], 0
    while not done.wait(0.02):
        with suppress(FileNotFoundError):
            if written != (written := latest.stat().st_mtime_ns):
                with ZipFile(latest) as archive:
                    contents = quick_copy.Contents.model_validate_json(archive.read(quick_copy.CONTENTS))
                seen += [(time.time(), head.seq) for head in contents.campaigns.values()]
    return seen


def _greatest_lag(data: Path, seen: list[Sighting]) -> float:
    """From the first entry that one copy lacks until the next copy appears."""
    with quick_copy.connect(data / data_folder.DATABASE) as database:
        recorded = dict(database.execute("SELECT seq, CAST(recorded_at AS TEXT) FROM campaigns_entry"))
    return max(
        appeared - datetime.fromisoformat(recorded[seq + 1]).replace(tzinfo=UTC).timestamp()
        for (_, seq), (appeared, _) in pairwise([*seen, (time.time(), 0)])
        if seq + 1 in recorded
    )
