"""The `watchkeeper` command in a process of its own, forked from one that has done its imports.

Those take longer than most commands do.
"""

import atexit
import multiprocessing
import os
import sys
import tempfile

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.support.preloaded"])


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
    try:
        app()
    finally:
        atexit._run_exitfuncs()
