"""What must hold of every page and sheet, as a person sees it."""

import re

import pytest

from tests.support import CHECKOUT
from tests.support.browser import LAPTOP, PHONE

AXE = CHECKOUT / "node_modules" / "axe-core" / "axe.min.js"
FOR_PROGRAMS = {
    "a UUID": r"\b[0-9a-f]{8}-[0-9a-f]{4}-",
    "JSON": r"""[{\[]\s*["'{]|\[\]|\{\}|[\w:,] (?:None|True|False|null)\b""",
    "a name from the code": r"\b[a-z0-9]+_[a-z0-9_]+\b|\bside:[a-z]",
    "a field's path": r"(?<![/\w])[a-z]+\.(?:\d+\b|[a-z]+[:.])",
    "a pattern": r"\[[a-zA-Z0-9]-[a-zA-Z0-9]",
}

# All that can be read, in folds and drop-downs too.
_TEXT = """root => {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), found = [];
  while (walker.nextNode())
    if (!walker.currentNode.parentElement.closest("script, style, code, [hidden]"))
      found.push(walker.currentNode.data.trim());
  for (const each of root.querySelectorAll("textarea, input:not([type=hidden],[type=radio],[type=checkbox])"))
    found.push(each.value, each.placeholder);
  for (const each of root.querySelectorAll("[aria-label], [title]")) found.push(each.ariaLabel, each.title);
  return found.filter(Boolean).join("\\n");
}"""

_LAYOUT = """root => {
  const faults = [], name = (each) => `${each.tagName} "${each.textContent.trim().slice(0, 40)}"`;
  for (const fold of root.querySelectorAll("details:not(.tree *)")) fold.open = true;
  const whole = root.closest("dialog") ?? document.documentElement;
  if (whole.scrollWidth > whole.clientWidth + 1) faults.push("it scrolls sideways");
  for (const control of root.querySelectorAll("a[href], button, input, select, textarea, summary")) {
    if (!control.checkVisibility({ visibilityProperty: true }) || control.closest("svg")) continue;
    control.scrollIntoView({ block: "nearest", inline: "nearest" });
    const { x, y, width, height } = control.getClientRects()[0];
    const top = document.elementFromPoint(x + width / 2, y + height / 2);
    if (!top || !(control.closest("label") ?? control).contains(top))
      faults.push(`${name(control)} is under ${top ? name(top) : "the edge of the screen"}`);
  }
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), range = document.createRange();
  while (walker.nextNode()) {
    const text = walker.currentNode;
    range.selectNode(text);
    const lines = range.getClientRects().length;
    if (lines > 2 && text.data.trim().length / lines < 4)
      faults.push(`${name(text.parentElement)} is squeezed`);
  }
  return faults;
}"""

# Nothing there can be reached, but axe would read it all, and each change of size would lay it out.
_CLEAR_BEHIND_SHEET = """() => {
  const main = document.querySelector("main"), parts = [...main?.childNodes ?? []];
  if (!document.querySelector("dialog[open]")) return () => {};
  main.replaceChildren();
  return () => main.replaceChildren(...parts);
}"""

_SERIOUS = """async root => {
  const grave = axe._audit.rules.filter((rule) => rule.enabled && /serious|critical/.test(rule.impact));
  const runOnly = grave.filter((rule) => !/experimental|deprecated/.test(rule.tags)).map((rule) => rule.id);
  return (await axe.run(root, { runOnly, resultTypes: ["violations"], preload: false })).violations;
}"""


def ids_in(state):
    """Those of a state that could not be taken for plain words."""

    def walk(node):
        for key, each in node.items() if isinstance(node, dict) else ():
            if re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)+", key):
                yield key
            yield from walk(each)

    return {*walk(state["game"]), *walk(state["seat_names"]), *state["side_names"]}


def jargon(root, ids):
    text = root.evaluate(_TEXT)
    kinds = FOR_PROGRAMS | {"an ID": rf"(?<![\w-])(?:{'|'.join(ids) or 'no-id'})(?![\w-])"}
    return [
        f"{kind}: {text[max(0, found.start() - 30) : found.end() + 20]!r}"
        for kind, pattern in kinds.items()
        if (found := re.search(pattern, text))
    ]


def overflow(page):
    """How many pixels it scrolls sideways. A scrollbar may take up some of the window's width."""
    return page.locator("html").evaluate("whole => whole.scrollWidth - whole.clientWidth")


def faults_of(page, ids=(), axe=True):
    """Of the open sheet, or else of the page: on a laptop and on a phone."""
    put_back = page.evaluate_handle(_CLEAR_BEHIND_SHEET)
    root = page.locator("body:not(:has(dialog[open])), dialog[open]")
    faults = jargon(root, ids)
    for size in (LAPTOP, PHONE):
        page.set_viewport_size(size)
        faults += [f"at {size['width']} px, {fault}" for fault in root.evaluate(_LAYOUT)]
    faults += _barriers(root) if axe else []
    put_back.evaluate("putBack => putBack()")
    return faults


def _barriers(root):
    if not AXE.exists():
        pytest.skip("`make lint-js` installs axe")
    if not root.page.evaluate("'axe' in window"):
        root.page.evaluate(f"() => {{ {AXE.read_text()} }}")
    return [f"{each['id']}: {each['nodes'][0]['html'][:150]}" for each in root.evaluate(_SERIOUS)]
