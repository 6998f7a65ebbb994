"""Macs and Windows laptops, as far as Linux can stand in for them."""

import os
import shutil
import socket
import struct
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from rules.arctic_strike.roster import TEMPLATE
from tests.support import CHECKOUT, eventually
from tests.support.processes import UV, succeeds
from tests.support.remote import Campaign

WINDOWS = ["python", "-P", CHECKOUT / "tests/support/as_on_windows.py"]
OLD_PYTHON = CHECKOUT / ".tools/python3.9/bin/python3.9"
PLATFORMS = [
    f"{processor}-{system}"
    for system in ("manylinux_2_28", "apple-darwin", "pc-windows-msvc")
    for processor in ("x86_64", "aarch64")
]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the stand-in reads /proc")


def run(*command, cwd=CHECKOUT, **environment):
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "VIRTUAL_ENV"))
    }
    done = subprocess.run(command, cwd=cwd, env=inherited | environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


@pytest.mark.parametrize("platform", PLATFORMS)
def test_all_that_is_locked_comes_as_a_wheel(platform, tmp_path):
    locked = tmp_path / "pylock.toml"
    run(UV, "export", "--frozen", "--no-dev", "--no-emit-project", "--output-file", locked)
    install = (UV, "pip", "install", "--offline", "--dry-run", "--target", tmp_path, "--requirement", locked)
    for minor in range(12 if platform == "aarch64-pc-windows-msvc" else 11, 16):
        run(
            *install,
            "--only-binary",
            ":all:",
            "--python-platform",
            platform,
            "--python-version",
            f"3.{minor}",
        )


@pytest.mark.slow
@pytest.mark.skipif(not OLD_PYTHON.exists(), reason=".ci/install fetches Python 3.9")
def test_make_run_starts_from_an_old_python_and_restarts_with_no_internet(tmp_path):
    clone = tmp_path / "clone"
    shutil.copytree(CHECKOUT, clone, ignore=shutil.ignore_patterns(".*", "tests", "node_modules", "*-data"))
    make = ("make", "run", f"PYTHON={OLD_PYTHON}", "ARGS=--help")
    quickly = {"UV_COMPILE_BYTECODE": "0"}
    assert b"Migrate the database" in run(*make, cwd=clone, UV_PYTHON=sys._base_executable, **quickly)
    cut_off = quickly | {"UV_OFFLINE": "1", "PIP_NO_INDEX": "1", "UV_CACHE_DIR": str(tmp_path / "empty")}
    assert b"Migrate the database" in run(*make, cwd=clone, **cut_off)
    as_in_the_readme = ("-m", "uv", "run", "--frozen", "--no-dev", "watchkeeper", "serve", "--help")
    assert b"Migrate the database" in run(
        clone / ".tools/uv/bin/python", *as_in_the_readme, cwd=clone, **cut_off
    )


@on_linux
def test_windows_serves_through_resets_and_backs_up_and_restores(laptop, tmp_path):
    laptop.spawn("api", [*WINDOWS, "serve", "--port", laptop.port])
    eventually(laptop.health)
    for _ in range(50):
        with socket.create_connection(("127.0.0.1", laptop.port)) as client:
            client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    campaign = Campaign(laptop.http, hour_seconds=1).start()
    eventually(lambda: campaign.hour > 1)
    for _ in range(2):
        succeeds(laptop.run(*WINDOWS, "backup", "weekend.zip"))
    laptop.kill()
    assert "Restored 1 campaign" in succeeds(laptop.run(*WINDOWS, "restore", "weekend.zip", "--replace"))


@pytest.mark.slow
@on_linux
def test_what_windows_sends_to_a_file_is_utf_8_with_its_own_line_ends():
    command = (sys.executable, *WINDOWS[1:])
    chart = run(*command, "table", "chart", "tests/samples/mines-warped.csv", "--modifiers", "plus_helps")
    assert chart == run(
        sys.executable,
        "-m",
        "watchkeeper",
        "table",
        "chart",
        "tests/samples/mines-warped.csv",
        "--modifiers",
        "plus_helps",
    )
    assert not chart.isascii()
    assert ElementTree.fromstring(chart).tag.endswith("svg")
    assert run(*command, "roster", "--template") == TEMPLATE.encode()


def test_sqlite_is_told_to_flush_the_drives_cache_as_macos_needs(laptop):
    asked = "from django.db import connection as c; print(c.cursor().execute('PRAGMA fullfsync').fetchone())"
    shell = laptop.run("python", CHECKOUT / "manage.py", "shell", "--no-imports", "-c", asked)
    assert succeeds(shell) == "(1,)\n"


@pytest.mark.parametrize(
    ("variable", "told"),
    [("WAKEPY_FAKE_SUCCESS", "is kept awake"), ("WAKEPY_FORCE_FAILURE", "turn sleep off")],
)
def test_a_laptop_is_kept_awake_or_its_owner_is_told(laptop, variable, told):
    laptop.env[variable] = "1"
    assert told in laptop.start("--sample").output()
