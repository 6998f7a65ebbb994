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

    def fresh(part: str) -> str:
        return "".join(_recipes(ruleset)) if part == "recipes" else _table(tables[part](ruleset))

    return MARKED.sub(lambda found: found[1] + fresh(found[2]) + found[3], page)


def pages_of(name: str, docs: Path) -> list[Path]:
    """Its reference and, if it has one, its manual."""
    return [file for file in (docs / "rules" / f"{name}.md", docs / f"{name}.md") if file.exists()]


def _recipes(ruleset: Ruleset[Any]) -> Iterator[str]:
    guide = ruleset.builder.guide() if ruleset.builder else {"recipes": {}}
    for title, recipe in guide["recipes"].items():
        yield f"### {title}\n\n{recipe['about']}\n\n"
        for name, sheet in ((name, each) for name, each in guide["sheets"].items() if name in recipe):
            keys = [key for key in sheet["columns"] if any(key in row for row in recipe[name])]
            first, *rest = (sheet["columns"][key] for key in keys)
            rows = (tuple(row.get(key, "") for key in keys) for row in recipe[name])
            yield _table([(f"{sheet['title']}: {first}", *rest), *rows]) + "\n"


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
        for file in pages_of(name, Path("docs")):
            file.write_text(refreshed(file.read_text(encoding="utf-8"), rules), encoding="utf-8")
