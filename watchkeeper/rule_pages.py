"""Keeps the tables of docs/rules/ in step with the rulesets: `python -m watchkeeper.rule_pages`."""

import json
import re
from collections.abc import Iterable, Iterator
from inspect import getdoc
from pathlib import Path
from typing import Any, get_args

from rules import registry
from rules.ruleset import Ruleset

MARKED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def refreshed(page: str, ruleset: Ruleset[Any]) -> str:
    tables = {"rules": _rules, "errata": _errata, "settings": _settings, "actions": _actions}
    return MARKED.sub(lambda found: found[1] + _table(tables[found[2]](ruleset)) + found[3], page)


def _rules(ruleset: Ruleset[Any]) -> Iterator[tuple[str, ...]]:
    yield "ID", "The rule", "Our reading"
    for rule in ruleset.rules:
        other = "" if rule.source == ruleset.rules[0].source else f" ({rule.source})"
        yield rule.id, rule.text + other, rule.ours or ""


def _errata(ruleset: Ruleset[Any]) -> Iterator[tuple[str, ...]]:
    yield "ID", "The entry"
    yield from ((entry.id, entry.text) for entry in ruleset.errata)


def _settings(ruleset: Ruleset[Any]) -> Iterator[tuple[str, ...]]:
    yield "Setting", "Default, then other values", "Meaning"
    for name, field in ruleset.settings_type.model_fields.items():
        others = [f" or `{json.dumps(v)}`" for v in get_args(field.annotation) if v != field.default]
        yield f"`{name}`", f"`{json.dumps(field.default)}`{''.join(others)}", field.description or ""


def _actions(ruleset: Ruleset[Any]) -> Iterator[tuple[str, ...]]:
    yield "Action", "From", "Does"
    for action in ruleset.actions:
        if not action.system:
            fields = (
                name + ("" if each.is_required() else "?") for name, each in action.model_fields.items()
            )
            summary = (getdoc(action) or "").replace("\n", " ")
            who = "a ruling's `adjust`" if action.adjustment else ", ".join(action.roles) or "umpire"
            yield f"`{action.tag} {{{', '.join(fields)}}}`", who, summary


def _table(rows: Iterable[tuple[str, ...]]) -> str:
    head, *body = rows
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, ("---",) * len(head), *body))


if __name__ == "__main__":
    for name, rules in registry.installed().items():
        file = Path("docs", "rules", f"{name}.md")
        file.write_text(refreshed(file.read_text(encoding="utf-8"), rules), encoding="utf-8")
