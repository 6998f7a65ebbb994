"""Every error code, read from the source that raises it, so that the schema's list cannot fall behind."""

import re
import sys
from pathlib import Path

from rules import registry
from rules.engine.campaign import ClockStatus

RAISED = re.compile(r'''(?:Refused\(\s*|ProblemError\(\s*\d+,\s*)"(\w+)"|look_up\(\s*"(\w+)"''')


def error_codes() -> list[str]:
    owners = {ruleset.package.partition(".")[0] for ruleset in registry.installed().values()}
    codes = {f"clock_{status}" for status in ClockStatus if status is not ClockStatus.ENDED}
    for package in {"api", "campaigns", "rules", *owners}:
        for file in Path(sys.modules[package].__file__ or "").parent.rglob("*.py"):
            codes |= {
                code or f"unknown_{noun}" for code, noun in RAISED.findall(file.read_text(encoding="utf-8"))
            }
    return sorted(codes)
