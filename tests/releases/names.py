"""The Python names, flags, variables, tags, blocks and rule IDs that docs/compatibility.md makes public."""

import dataclasses
import inspect
import pkgutil
import re
from enum import Enum
from importlib import import_module

import typer
from pydantic import BaseModel

import rules.tables
import rules.testing
from rules.registry import installed
from tests.support import CHECKOUT
from watchkeeper.cli import app
from web.tags import register

MODULES = [
    *(f"rules.{name}" for name in ("ruleset", "values", "seats", "refusals", "malformed", "prose")),
    *(f"rules.{name}" for name in ("differences", "asks", "bots", "dice", "sheets", "tables")),
    *(f"rules.{name}" for name in ("names", "turns", "days", "piece_orders", "desk_bots", "testing")),
    *(f"rules.tables.{module.name}" for module in pkgutil.iter_modules(rules.tables.__path__)),
]
SINGLE_NAMES = ["rules.decisions:may_send", "rules.lifecycle:SeatAdded", "rules.registry:installed"]
GONE = object()


def public_names():
    """What a release made of this code would promise."""
    python = [*SINGLE_NAMES, *(name for module in MODULES for name in _defined_in(import_module(module)))]
    return {"python": {name: parameters_of(look_up(name)) for name in python}, **other_names()}


def other_names():
    templates = CHECKOUT / "web" / "templates"
    sources = (
        file for package in ("api", "watchkeeper", "worker") for file in (CHECKOUT / package).rglob("*.py")
    )
    return {
        "commands": dict(_commands(typer.main.get_command(app), "watchkeeper")),
        "variables": sorted(
            {name for file in sources for name in _variables(file.read_text(encoding="utf-8"))}
        ),
        "tags": {
            name: parameters_of(inspect.unwrap(tag))
            for name, tag in (register.tags | register.filters).items()
        },
        "blocks": [
            f"{file.relative_to(templates).as_posix()} {block}"
            for file in sorted(templates.rglob("*.html"))
            for block in dict.fromkeys(re.findall(r"{% block (\w+)", file.read_text(encoding="utf-8")))
        ],
        "rules": [
            f"{ruleset.name} {rule.id}" for ruleset in installed().values() for rule in ruleset.citable
        ],
    }


def flag_defaults(command=None, name="watchkeeper"):
    command = command or typer.main.get_command(app)
    found = {
        f"{name} {each.opts[0]}": each.default
        for each in command.params
        if type(each.default) in (bool, int, str)
    }
    for word, under in getattr(command, "commands", {}).items():
        found |= flag_defaults(under, f"{name} {word}")
    return found


def look_up(name):
    """`module:Class.member`, or GONE. A field is there, though its class has no such attribute."""
    module, _, path = name.partition(":")
    try:
        found = import_module(module)
    except ImportError:
        return GONE
    for step in path.split("."):
        found = None if step in _fields(found) else getattr(found, step, GONE)
    return found


def parameters_of(thing):
    """`name kind`, with `=` after the name if it is optional. None for what is not called by its callers."""
    if not (inspect.isroutine(thing) or inspect.isclass(thing)) or isinstance(thing, type(Enum)):
        return None
    try:
        parameters = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return None
    return [f"{each.name}{'' if each.default is each.empty else '='} {each.kind.name}" for each in parameters]


def broken_calls(released, today):
    """Why a call that fitted the released parameters might not fit today's."""
    was, now = ([tuple(each.split()) for each in parameters or ()] for parameters in (released, today))
    for place, (name, kind) in enumerate(was):
        among = now[place : place + 1] if "POSITIONAL" in kind else now
        kinds = (kind, "POSITIONAL_OR_KEYWORD") if kind.endswith("ONLY") else (kind,)
        if not any(new in (name, f"{name}=") and new_kind in kinds for new, new_kind in among):
            yield f"{name.rstrip('=')} is gone, moved or now required"
    known = {name for name, _ in was}
    for name, kind in now if released is not None else ():
        if name not in known and not name.endswith("=") and not kind.startswith("VAR"):
            yield f"{name} is now required"


def _defined_in(module):
    source = inspect.getsource(module)
    own = re.findall(r"^(?:def |class )?([A-Za-z]\w+)(?:\(|:| =)", source, re.MULTILINE)
    for name in dict.fromkeys([*own, *getattr(module, "__all__", ())]):
        if hasattr(module, name):
            yield f"{module.__name__}:{name}"
            if inspect.isclass(thing := getattr(module, name)) and (
                thing.__module__ == module.__name__ or (module is rules.testing)
            ):
                members = [*vars(thing), *vars(thing).get("__annotations__", ()), *_fields(thing)]
                for member in dict.fromkeys(members):
                    full = f"{module.__name__}:{name}.{member}"
                    if not member.startswith(("_", "model_")) and look_up(full) is not GONE:
                        yield full


def _fields(thing):
    if inspect.isclass(thing) and issubclass(thing, BaseModel):
        return list(thing.model_fields)
    return [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []


def _commands(command, name):
    yield (
        name,
        [
            f"{word}{'' if each.required else '='} "
            + ("KEYWORD_ONLY" if each.param_type_name == "option" else "POSITIONAL_ONLY")
            for each in sorted(command.params, key=lambda each: each.param_type_name)
            for word in (*each.opts, *each.secondary_opts)
        ],
    )
    for word, under in getattr(command, "commands", {}).items():
        yield from _commands(under, f"{name} {word}")


def _variables(source):
    return re.findall(r'"(WATCHKEEPER_[A-Z_]+|DATABASE_URL|REDIS_URL)"', source)
