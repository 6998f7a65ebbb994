"""The package works away from its checkout."""

import shutil
import subprocess
import sys

import pytest

from tests.support import CHECKOUT, eventually
from tests.support.processes import UV
from tests.support.remote import Campaign


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


def wheel(folder):
    run(UV, "build", "--wheel", "--out-dir", folder, cwd=CHECKOUT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the working tree as it is now, committed or not."""
    source = folder / "source"
    unused = shutil.ignore_patterns(".*", "__pycache__", "watchkeeper-data", "node_modules", "tests")
    shutil.copytree(CHECKOUT, source, ignore=unused)
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false")
    for step in (["init"], ["add", "."], ["commit", "--message", "Everything"]):
        run(*git, *step, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize(
    ("package", "deployment"),
    [(wheel, "laptop"), (git_url, "laptop"), (wheel, "server")],
    indirect=["deployment"],
)
def test_serve_and_simulate_work_when_installed(tmp_path, package, deployment):
    run(UV, "venv", "--python", sys.executable, "venv", cwd=tmp_path)
    run(UV, "pip", "install", "--python", "venv", package(tmp_path), cwd=tmp_path)
    deployment.programs = tmp_path / "venv" / "bin"
    campaign = Campaign(deployment.start("--sample").http, hour_seconds=1).start()
    eventually(lambda: campaign.hour > 1)
    assert deployment.http.get("schema").status_code == 200
    if deployment.kind == "laptop":
        simulated = deployment.run("watchkeeper", "simulate", "--ruleset", "north-german-plain")
        assert (simulated.returncode, "The campaign ends" in simulated.stdout) == (0, True)
