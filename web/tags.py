"""Filters and tags for every template, a ruleset's own too."""

import json
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import urlencode

from django.template import Context, Library
from django.utils.html import format_html
from django.utils.safestring import SafeString

from rules.bots import Json

register = Library()

ABBREVIATIONS = {"co", "cv", "eccm", "ecm", "ew", "id", "lori"}


@register.filter
def get(mapping: Any, key: object) -> Any:
    return mapping.get(key) if isinstance(mapping, Mapping) else None


@register.filter
def pairs(mapping: Any) -> Iterable[tuple[str, Any]]:
    """Not `.items`, which would find a battlegroup of that name first."""
    return list(mapping.items()) if mapping else []


@register.filter
def words(name: object) -> str:
    return " ".join(word.upper() if word in ABBREVIATIONS else word for word in str(name).split("_"))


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
def is_branch(value: object) -> bool:
    return isinstance(value, Mapping) and bool(value)


@register.simple_tag(takes_context=True)
def side_class(context: Context, side: str | None) -> str:
    """Each side has a shape and a pattern as well as a colour."""
    return f"side-{context['sides'].index(side) % 2}" if side in context["sides"] else "no-side"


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
def opens(context: Context, sheet: str, **query: object) -> SafeString:
    """The attributes that make a button open one of the seat's sheets, such as `form/report_losses`."""
    parts = filter(
        None, (context["acting"], urlencode({name: value for name, value in query.items() if value}))
    )
    return format_html(
        'type="button" hx-get="{}{}?{}" hx-target="#sheet-body"', context["base"], sheet, "&".join(parts)
    )


@register.simple_tag
def field_at(*path: object) -> SafeString:
    """The attribute that says where an input's value goes in its form's JSON."""
    return format_html('data-path="{}"', as_json(path))
