"""Fills in any of the pages' forms as a player would: by what is on screen, and by names."""

import json

from rules.prose import titled
from tests.support.browser import tap


def settle(page):
    """A form asks the server what follows from each choice."""
    page.wait_for_selector("dialog [aria-busy]", state="detached")


def fill(fields, data):
    """`fields` holds a form's fields, or a group's, or a row's. Hidden ones are left as they are."""
    for name in fields.locator("> .field:not(.hidden)").evaluate_all("all => all.map(f => f.dataset.name)"):
        field = fields.locator(f"> .field[data-name='{name}']")
        _set(field, data if name == "one_of" else data.get(name))


def fill_adjustment(page, title, data):
    """In the open sheet of a ruling."""
    tap(page, "Adjust from now")
    page.get_by_label("What to set").select_option(label=title)
    fields = page.locator("[data-mode=adjust] [data-draft]")
    fields.wait_for()
    settle(page)
    fill(fields, data)


def _set(field, value):
    control = field.get_attribute("class").split()[1]
    if control == "group":
        fill(field.locator("> fieldset"), value or {})
    elif control == "one_of":
        (way,) = [each for each in field.get_by_role("radio").all() if value.get(each.get_attribute("value"))]
        way.check()
        fill(field.locator("[data-mode]:enabled"), value)
    elif control == "rows":
        _set_rows(field.locator("> fieldset"), value or [])
    elif control == "select":
        _pick(field.locator("select"), "" if value is None else json.dumps(value, ensure_ascii=False))
    elif control != "hidden":
        _type(field.locator("input, textarea"), value)
    settle(field.page)


def _pick(select, value):
    offered = select.evaluate("box => [...box.options].map(option => option.value)")
    assert value in offered, f"{select.get_attribute('aria-label')} does not offer {value}"
    if select.input_value() != value:
        select.select_option(value)


def _type(box, value):
    kind, named = box.evaluate(
        "box => [box.dataset.kind, [...box.list?.options ?? []].map(each => [each.dataset.id, each.value])]"
    )
    if value is None:
        text = ""
    elif kind == "minutes":
        text = f"{value / 60:g}"
    else:
        text = dict(named).get(value) or (titled(value) if kind == "id" else str(value))
    if box.input_value() != text:
        box.fill(text.lower() if kind == "capitals" else text)
        box.blur()


def _set_rows(holder, value):
    rows, wanted = holder.locator("> [data-row]"), list(_entries(value) if isinstance(value, dict) else value)
    while rows.count() > len(wanted):
        rows.last.locator("> [data-remove]").click()
    for number, each in enumerate(wanted):
        if rows.count() <= number:
            holder.locator("> div > [data-add]").click()
        row, parts = rows.nth(number), list(each) if isinstance(value, dict) else [each]
        for field in row.locator("> .field[data-name='']").all():
            _set(field, parts.pop(0) if len(parts) > 1 or not isinstance(parts[0], dict) else None)
        if parts:
            fill(row, parts[0])


def _entries(mapping):
    """Each innermost value, after the keys that lead to it."""
    for key, value in mapping.items():
        yield from ((key, *rest) for rest in (_entries(value) if isinstance(value, dict) else [(value,)]))
