"""`watchkeeper` on Linux, with those of Windows' ways that have bitten it.

An open file cannot be renamed or deleted. Files and pipes are written in Windows-1252, with carriage returns.
There is no uvloop and, as on Arm, no psycopg. The default event loop, which a reset can kill, fails at once.
"""

import asyncio
import errno
import os
import sys
from pathlib import Path
from types import SimpleNamespace

sys.modules.update(dict.fromkeys(("uvloop", "psycopg", "psycopg_pool")))

import uvicorn.loops.asyncio  # noqa: E402

from watchkeeper import server  # noqa: E402
from watchkeeper.cli import app  # noqa: E402


def refuse_open_files(event, arguments):
    if event in ("os.rename", "os.remove"):
        held = {os.path.realpath(link) for link in Path("/proc/self/fd").iterdir()}
        for path in arguments[: 2 if event == "os.rename" else 1]:
            folder = f"/proc/self/fd/{arguments[-1]}" if arguments[-1] not in (None, -1) else ""
            if os.path.realpath(Path(folder, os.fsdecode(path))) in held:
                raise PermissionError(errno.EACCES, "The file is being used by another process", path)


def proactor():
    raise SystemExit("This loop would stop listening when a client resets.")


sys.addaudithook(refuse_open_files)
sys.stdout.reconfigure(encoding="cp1252", newline="\r\n", line_buffering=True)
server.sys = uvicorn.loops.asyncio.sys = SimpleNamespace(platform="win32")
asyncio.ProactorEventLoop = proactor
app()
