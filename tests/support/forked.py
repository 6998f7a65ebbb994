"""The `watchkeeper` command in a process of its own, forked from one that has done its imports.

Those take longer than most commands do.
"""

import atexit
import multiprocessing
import os
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.utils import timezone

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.support.preloaded"])


class LateClock:
    """For a forked process, so that an hour can pass for it in seconds."""

    VARIABLE = "TEST_CLOCK"

    def __init__(self, file):
        self.file = file

    def set(self, minutes_behind):
        (new := self.file.with_suffix(".new")).write_text(str(minutes_behind))
        new.replace(self.file)

    def now(self):
        return datetime.now(UTC) - timedelta(minutes=int(self.file.read_text()))


class Forked:
    """As much of a `Popen` as the tests use. Its output is added to two files."""

    def __init__(self, arguments, env, cwd, stdout, stderr):
        self._process = _FORKS.Process(target=_run, args=(arguments, env, cwd, stdout, stderr))
        self._process.start()
        self.pid, self.kill = self._process.pid, self._process.kill

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        assert self.poll() is not None, "it did not end"
        return self.poll()

    def send_signal(self, signal):
        os.kill(self.pid, signal)


def _run(arguments, env, cwd, stdout, stderr):
    from watchkeeper.cli import app

    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    sys.argv, tempfile.tempdir = ["watchkeeper", *arguments], None
    for descriptor, file in enumerate((stdout, stderr), 1):
        os.dup2(os.open(file, os.O_WRONLY | os.O_APPEND), descriptor)
    if file := env.get(LateClock.VARIABLE):
        timezone.now = LateClock(Path(file)).now
    try:
        app()
    finally:
        atexit._run_exitfuncs()
