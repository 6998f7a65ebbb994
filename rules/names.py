"""What people call the things that the rules know by their IDs."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from rules.prose import capitalised, titled, words
from rules.sheets import slug
from rules.values import Json

# A refusal may start any of its sentences with the path of a field.
FIELD = re.compile(r"(?:^|(?<=\. ))([a-z_]+(?:\.[\w-]+)*): ")
_ID = r"[a-z0-9]+(?:-[a-z0-9]+)*"
_JOINED_ID, _JOINED_WORDS = re.compile(rf"[a-z0-9]+-{_ID}"), re.compile(r"[a-z]+(_[a-z]+)+")


class Names:
    """Found in one seat's view, so they tell nothing that it does not: whatever has a `name` there."""

    def __init__(self, view: Json, *others: Mapping[str, str]) -> None:
        self._view, self._known = view, _named(view, {})
        self._proper = {key: name for more in others for key, name in more.items()}
        self._known |= self._proper

    def agrees_with(self, other: "Names") -> bool:
        """Whether both have the same name for everything."""
        return (self._known, self._proper) == (other._known, other._proper)

    @classmethod
    def in_state(cls, state: Json) -> "Names":
        return cls(state["game"], state["side_names"], state["seat_names"])

    def of(self, key: str) -> str:
        return self._known.get(key) or (titled(key) if re.fullmatch(_ID, key) else words(key))

    def knows(self, value: object) -> bool:
        return isinstance(value, str) and value in self._known

    def spelt(self, typed: str) -> str:
        """The name that was meant, whatever the case and accents."""
        return next((name for name in self.all if slug(name) == slug(typed)), typed)

    @property
    def all(self) -> list[str]:
        return sorted(set(self._known.values()))

    def at(self, path: Sequence[str]) -> str:
        """`Brigade Nord: base hits`, for that path into the view."""
        owner, parts, node = "", list[str](), self._view
        for key in path:
            node, parts = (
                node.get(key) or {},
                parts if key == "values" != path[-1] else [*parts, self.value(key)],
            )
            if not isinstance(node, dict):
                break
            if isinstance(node.get("name"), str) and key != path[-1]:
                owner, parts = f"{node['name']}: ", []
        return capitalised(f"{owner}{' '.join(parts)}")

    def value(self, value: Any) -> Any:
        """A value of a view, with a name for each ID in it. Other text stays as it is."""
        if isinstance(value, str):
            if len(value) > 1 and (value in self._known or _JOINED_ID.fullmatch(value)):
                return self.of(value)
            if _JOINED_WORDS.fullmatch(value):
                return " ".join(self._proper.get(word, word) for word in words(value).split())
        elif isinstance(value, list):
            return list(map(self.value, value))
        elif isinstance(value, Mapping):
            if told := [each for key, each in value.items() if key.startswith("named_")]:
                return told[0]  # It says itself what it is, such as a choice that is awaited.
            return {self.value(key): self.value(each) for key, each in value.items()}
        return value

    def told(self, text: str) -> str:
        """A refusal as it was worded for a program, for a person. What it quotes stays as it is."""
        text = " ".join(capitalised(part.strip()) for part in FIELD.split(text)[::2] if part)
        parts = enumerate(re.split("(“.*”)", text))
        return "".join(part if quoted % 2 else self._with_names(part) for quoted, part in parts)

    def _with_names(self, text: str) -> str:
        text = re.sub(r"(?<=Known: ).*(?=\.)", self._each, text)
        text = re.sub(rf"'({_ID})'", lambda found: f"“{self.of(found[1])}”", text)
        text = re.sub(rf"\b[a-z0-9]+-{_ID}\b", lambda found: self._known.get(found[0], found[0]), text)
        return re.sub(r"\b[a-z]+(_[a-z]+)+\b", lambda found: words(found[0]), text).replace("`", "")

    def _each(self, found: re.Match[str]) -> str:
        parts = re.split(r"(, | and )", found[0])
        return "".join(part if part in (", ", " and ", "others", "none") else self.of(part) for part in parts)


def _named(node: Json, found: dict[str, str]) -> dict[str, str]:
    """The first name that each key has."""
    for key, each in node.items():
        if isinstance(each, dict):
            if isinstance(each.get("name"), str):
                found.setdefault(key, each["name"])
            elif key != key.lower():
                found.setdefault(key, key)
            _named(each, found)
    return found
