"""Filters and tags for every template, a ruleset's own too."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from html import escape, unescape
from typing import Any
from urllib.parse import urlencode

from django.template import Context, Library
from django.utils.html import format_html
from django.utils.safestring import SafeString
from pydantic_core import to_json

from rules import prose, registry
from rules.engine.proof.fairness import percent
from rules.names import Names
from rules.seats import COLOURS, members
from rules.values import Json
from web.campaign_asks import TITLES

register = Library()
register.filter(percent)
WHOLE_TREE_BYTES = 50_000


@register.filter
def get(mapping: Any, key: object) -> Any:
    return mapping.get(key) if isinstance(mapping, Mapping) else None


@register.filter
def pairs(mapping: Any) -> Iterable[tuple[str, Any]]:
    """Not `.items`, which would find a battlegroup of that name first."""
    return list(mapping.items()) if mapping else []


@register.filter
def words(name: object) -> str:
    return prose.words(name)


@register.filter
def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


@register.filter
def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


@register.filter
def plain(value: object) -> str:
    """Any value of a state, for a person."""
    if isinstance(value, Mapping):
        return ", ".join(f"{words(key)} {plain(each)}" for key, each in value.items()) or "none"
    if isinstance(value, list):
        return "; ".join(map(plain, value)) or "none"
    return ("yes" if value else "no") if isinstance(value, bool) else "none" if value is None else str(value)


@register.filter
def named(value: object, names: Names) -> str:
    """`{{ key|named:names }}` is what people call a thing, or each of a list of things."""
    if isinstance(value, list):
        return prose.listed(named(each, names) for each in value)
    return names.of(value) if isinstance(value, str) else plain(names.value(value))


@register.filter
def shown_with(value: object, names: Names) -> str:
    """As `plain`, with names for the IDs that are in it."""
    return plain(names.value(value))


@register.filter
def told(text: str, names: Names) -> str:
    """A refusal or a prompt, with names for the IDs that are in it."""
    return names.told(text)


@register.filter
def readers(audience: str, names: Names) -> str:
    """Who is in a secret's audience."""
    keys = (re.split("[:/]", member)[-1] for member in members(audience))
    return prose.listed([*map(names.of, keys), "umpires with no side"])


@register.filter
def addressed(names: str | Sequence[str], known: Names) -> str:
    """Whom a message or a briefing is for."""
    own = {"everyone": "everyone", "umpires": "the umpires"}
    return prose.listed(
        own.get(name) or known.of(name) for name in ([names] if isinstance(names, str) else names)
    )


@register.filter
def is_branch(value: object) -> bool:
    return isinstance(value, Mapping) and bool(value)


@register.simple_tag(takes_context=True)
def side_named(context: Context, name: str) -> str:
    """The classes of the side of that name, if there is one."""
    sides = context["state"]["side_names"] if "state" in context else {}
    return next((side_class(context, side) for side in sides if sides[side] == name), "")


@register.simple_tag(takes_context=True)
def side_class(context: Context, side: str | None) -> str:
    """Each side has a shape and a pattern as well as a colour."""
    colour = context["side_colours"].get(side)
    return f"side side-{COLOURS.index(colour)}" if colour in COLOURS else "no-side"


@register.simple_tag(takes_context=True)
def choices(context: Context, action: str, **wanted: object) -> list[Json]:
    """The ways in which the seat may take the action now, narrowed to those with the wanted fields."""
    offered = context["allowed"].get(action, {"choices": []})["choices"]
    return [choice for choice in offered if all(choice.get(name) == value for name, value in wanted.items())]


@register.simple_tag
def sends(action: str, data: Json | None = None, **fields: object) -> SafeString:
    """The attributes that make a button, or a form, send an action."""
    return format_html('data-action="{}" data-json="{}"', action, as_json({**(data or {}), **fields}))


@register.simple_tag(takes_context=True)
def tap(context: Context, action: str, label: str, style: str = "", **wanted: object) -> str:
    """A button for the first such choice, or nothing if there is none."""
    for choice in choices(context, action, **wanted):
        return format_html(
            '<button type="button" class="{}" {}>{}</button>', style, sends(action, choice), label
        )
    return ""


@register.simple_tag(takes_context=True)
def title_of(context: Context, action: str) -> str:
    own = TITLES.get(action) if action in (context.get("at_desk") or ()) else None
    title: str = own or context["ruleset"].title_of(action)
    return title


@register.inclusion_tag("web/parts/trial.html", takes_context=True)
def trial(context: Context, action: str = "", data: Json | None = None, **query: object) -> Json:
    """For a form: the real dice and the costs, which follow what is typed. `data` is what it starts with."""
    drafting = context["drafting"]
    found = drafting.trial(action, data) if drafting and data is not None else None
    return {
        "url": _address(context, f"trial/{action}", query) if action else "",
        "faces_only": "before" in query,  # A ruling takes no total.
        "found": found.model_dump_json() if found else "",
        "real_dice": context["real_dice"],
    }


@register.inclusion_tag("web/parts/roll.html", takes_context=True)
def roll(context: Context, action: str, data: Json, label: str, style: str = "primary") -> Json:
    """A button for a choice that may roll, with its own real dice."""
    return {**trial(context, action, data), "sends": sends(action, data), "label": label, "style": style}


@register.simple_tag(takes_context=True)
def opens(context: Context, sheet: str, **query: object) -> SafeString:
    """The attributes that make a button open one of the seat's sheets, such as `form/report_losses`.

    For a form, `query` fills in the fields that it names.
    """
    return format_html('type="button" hx-get="{}" hx-target="#sheet-body"', _address(context, sheet, query))


@register.simple_tag(takes_context=True)
def tree(context: Context, node: Json, under: str, **when: object) -> SafeString:
    """Each value, with its "Why?". A template, `format_html` or an `hx-get` for each would be too slow.

    Of a large game, a page gets only the folds that it has opened.
    """
    names, unfolded = context["names"], context.get("unfolded")
    whole = unfolded is None or under != "game" or len(to_json(node)) <= WHOLE_TREE_BYTES

    @cache
    def label(key: str) -> str:
        return escape(prose.capitalised(shown_with(key, names)))

    def item(key: str, value: Any, path: str) -> str:
        if is_branch(value):
            name = escape(str(value["name"])) if value.get("name") else label(key)
            if not (whole or f"at-{unescape(path)}" in (unfolded or ())):
                return f'<li><details id="at-{path}" data-unsent><summary>{name}</summary>…</details></li>'
            return f'<li><details id="at-{path}"><summary>{name}</summary>{items(value, path)}</details></li>'
        why = f'<button class="quiet" name="path" value="{path}">Why?</button>'
        shown = escape(str(value) if key == "name" else shown_with(value, names))
        return f'<li class="leaf"><span>{label(key)}</span><b>{shown}</b>{why}</li>'

    def items(node: Json, under: str) -> str:
        each = "\n".join(item(key, value, f"{under}.{escape(key)}") for key, value in node.items())
        return f'<ul class="tree">{each}</ul>'

    form = '<form hx-get="{}" hx-target="#sheet-body">{}</form>'
    return format_html(form, _address(context, "why", when), SafeString(items(node, escape(under))))


@register.simple_tag
def builders() -> list[str]:
    return [name for name, ruleset in registry.installed().items() if ruleset.builder]


@register.simple_tag
def field_at(*path: object) -> SafeString:
    """The attribute that says where an input's value goes in its form's JSON."""
    return format_html('data-path="{}"', as_json(path))


def _address(context: Context, page: str, query: Mapping[str, object]) -> str:
    parts = (context["acting"], urlencode({name: value for name, value in query.items() if value}))
    return f"{context['base']}{page}?{'&'.join(filter(None, parts))}"
