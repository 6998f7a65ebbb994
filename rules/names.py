"""What people call the things that the rules know by their IDs."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from rules.bots import Json
from rules.prose import capitalised, titled, words

# A refusal may start any of its sentences with the path of a field.
FIELD = re.compile(r"(?:^|(?<=\. ))([a-z_]+(?:\.[\w-]+)*): ")
_ID = r"[a-z0-9]+(?:-[a-z0-9]+)*"


class Names:
    """Found in one seat's view, so they tell nothing that it does not: whatever has a `name` there."""

    def __init__(self, view: Json, *others: Mapping[str, str]) -> None:
        self._known = dict(reversed(list(_named(view))))
        for more in others:
            self._known |= more

    @classmethod
    def in_state(cls, state: Json) -> "Names":
        return cls(state["game"], state["side_names"], state["seat_names"])

    def of(self, key: str) -> str:
        return self._known.get(key) or (titled(key) if re.fullmatch(_ID, key) else words(key))

    def value(self, value: Any) -> Any:
        """A value of a view, with a name for each ID in it. Other text stays as it is."""
        if isinstance(value, Mapping):
            return {self.value(key): self.value(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(self.value, value))
        if isinstance(value, str) and (value in self._known or re.fullmatch(rf"[a-z0-9]+-{_ID}", value)):
            return self.of(value)
        return words(value) if isinstance(value, str) and re.fullmatch(r"[a-z]+(_[a-z]+)+", value) else value

    def told(self, text: str) -> str:
        """A refusal as it was worded for a program, for a person. Never use it on what people wrote."""
        text = " ".join(capitalised(part.strip()) for part in FIELD.split(text)[::2] if part)
        text = re.sub(r"(?<=Known: ).*(?=\.)", self._each, text)
        text = re.sub(rf"'({_ID})'", lambda found: f"“{self.of(found[1])}”", text)
        text = re.sub(rf"\b[a-z0-9]+-{_ID}\b", lambda found: self._known.get(found[0], found[0]), text)
        return re.sub(r"\b[a-z]+(_[a-z]+)+\b", lambda found: words(found[0]), text).replace("`", "")

    def _each(self, found: re.Match[str]) -> str:
        parts = re.split(r"(, | and )", found[0])
        return "".join(part if part in (", ", " and ", "others", "none") else self.of(part) for part in parts)


def _named(node: Any) -> Iterator[tuple[str, str]]:
    for key, each in node.items() if isinstance(node, dict) else ():
        if isinstance(each, dict):
            if isinstance(each.get("name"), str):
                yield key, each["name"]
            yield from _named(each)
