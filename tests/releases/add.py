"""`make release-fixtures`: records this checkout's release under its version, and never a second time.

It needs DATABASE_URL and REDIS_URL. The plug-in is the last release's, unless a folder is given.
"""

import os
import shutil
import subprocess
import sys
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from rules.registry import installed
from tests.releases import exports, names, weekends
from tests.releases.fixtures import FOLDER, RELEASES, write_json, write_text
from tests.support import CHECKOUT

SOURCE = ["api", "campaigns", "rules", "watchkeeper", "web", "worker", "uv.lock", "docs/openapi.json"]


def git(*arguments):
    return subprocess.check_output(["git", *arguments], cwd=CHECKOUT, text=True).strip()


def add(plugin=None):
    target = FOLDER / version("watchkeeper")
    if target.exists():
        sys.exit(f"Release {target.name} has its fixtures, and they are never recorded again.")
    if git("status", "--porcelain", *SOURCE):
        sys.exit("Commit the release first.")
    if not (os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL")):
        sys.exit("Set DATABASE_URL and REDIS_URL, so that a PostgreSQL database can be recorded too.")
    with TemporaryDirectory() as scratch:
        release = Path(scratch, "release")
        write_text(
            release / "openapi.json.gz", (CHECKOUT / "docs" / "openapi.json").read_text(encoding="utf-8")
        )
        write_json(release / "names.json", names.public_names())
        write_json(release / "flag-defaults.json", names.flag_defaults())
        played = weekends.record(release / "weekend", installed().values())
        weekends.record_postgresql(release / "weekend")
        _add_plugin(plugin or RELEASES[-1] / "plugin", release)
        commit = git("log", "-1", "--format=%H", "--", *SOURCE, "tests/support")
        write_json(release / "release.json", {"commit": commit, "events": exports.record(release, played)})
        shutil.copytree(release, target, ignore=shutil.ignore_patterns("__pycache__"))
    print(f"Commit {target}.")


def _add_plugin(source, release):
    folder = str(shutil.copytree(source, release / "plugin"))
    sys.path.append(folder)
    ruleset = import_module("beacons").RULESET
    sys.path.remove(folder)
    weekends.record(release / "plugin-weekend", [ruleset], PYTHONPATH=folder)


if __name__ == "__main__":
    add(*sys.argv[1:])
