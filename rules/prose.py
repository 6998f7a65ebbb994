"""Small pieces of English for the sentences that describe events."""

from collections.abc import Iterable
from textwrap import shorten

_ACRONYMS = "ASW CO CV DRM DRMs ECCM ECM EW HQ ID LORI LORIs NATO UK US USA USSR"
_SPELT = {word.lower(): word for word in _ACRONYMS.split()}


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], last: str = "and") -> str:
    words = list(items)
    if len(words) < 2:
        return words[0] if words else "none"
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def duration(seconds: int) -> str:
    return counted(seconds, "second") if seconds % 60 else counted(seconds // 60, "minute")


def in_words(number: int, noun: str) -> str:
    """`one LORI`, but `12 LORIs`."""
    words = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
    return (
        counted(number, noun).replace(str(number), words[number], 1)
        if 0 <= number < 10
        else counted(number, noun)
    )


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def words(name: object) -> str:
    """`deliver LORI`, from `deliver_lori`."""
    return " ".join(_SPELT.get(word, word) for word in str(name).split("_"))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def titled(key: str) -> str:
    """`Norwegian Sea`, from `norwegian-sea`: a name for what was given none."""
    return " ".join(map(capitalised, words(key.replace("-", "_")).split()))


def quoted(text: str) -> str:
    """One of the log's sentences, to stand inside another."""
    return f"“{shorten(text, 200, placeholder=' …').removesuffix('.')}”"


def said(text: str) -> str:
    """Somebody's own words, whole, at the end of a sentence."""
    return f"“{text}”" if text.endswith((".", "?", "!")) else f"“{text}”."
