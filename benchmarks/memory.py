"""The peak memory of replay, export and verify, each in a process of its own."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.rig import Row, compared
from campaigns.models import Campaign

# A process's peak is read from /proc: `ru_maxrss` would count the process that started it.
PROGRAM = """
import atexit, sys
atexit.register(lambda: print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]))
task, key, file = sys.argv[1:]
if task.startswith("verify"):
    from watchkeeper.cli import app
    app([*task.split(), file])
import django
django.setup()
from campaigns import models, reading, transfer
campaign = models.Campaign.objects.get(pk=key)
if task == "replay":
    assert transfer.fault_in(campaign) is None
else:
    open(file, "w").writelines(reading.export_lines(campaign.seats.get(name="umpire")))
"""


def peaks(long: Campaign, longer: Campaign) -> Iterator[Row]:
    for task in ("replay", "export", "verify"):
        (less, sooner), (more, later) = (_run(task, campaign) for campaign in (long, longer))
        yield compared(f"Peak memory of {task}, MB", more, less, "at most 1.5")
    yield compared("Time to verify, s", later, sooner, "")


def proofs(short: Campaign, long: Campaign) -> Iterator[Row]:
    seconds = {}
    for campaign in (short, long):
        seconds[campaign] = [_run(task, campaign)[1] for task in ("export", "verify", "verify --rules")][1:]
    (plain, rules), (_, sooner) = seconds[long], seconds[short]
    yield compared(
        f"`verify --rules` of {long.seq:,} entries, against `verify`, s", rules, plain, "at most 5"
    )
    yield compared(
        f"… against `verify --rules` of {short.seq:,}, s",
        rules,
        sooner,
        f"at most {long.seq / short.seq:.1f}",
    )


def _run(task: str, campaign: Campaign) -> tuple[float, float]:
    file, began = Path(os.environ["WATCHKEEPER_DATA"], f"{campaign.id}.jsonl"), time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", PROGRAM, task, str(campaign.id), file])
    return int(output.split()[-1]) / 1000, time.perf_counter() - began
