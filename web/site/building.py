"""From a verified export to the files of its site."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from rules.engine.campaign import CampaignState
from rules.engine.corrections.disputes import DisputeRaised, DisputeWithdrawn
from rules.engine.corrections.replacements import HistoryCorrected
from rules.engine.corrections.rulings import RulingIssued
from rules.engine.corrections.take_back import ActionTakenBack
from rules.engine.desk.papers import Desk
from rules.engine.log.verification import Verifier
from rules.engine.play.views import view_state
from rules.engine.proof.chronicle import Chronicle
from rules.names import Names
from rules.ruleset import Measures
from rules.seats import Role, Seat
from rules.values import Json
from web.charts import charts
from web.scoreboard import scoreboard_of
from web.site.discretion import private_actions, without_names
from web.site.periods import Period, periods_of, word_for
from web.visit import context_of

PAGES = {
    "index": "The result",
    "story": "The story",
    "board": "The board",
    "sides": "The sides",
    "rulings": "Rulings and dice",
}
EXPORT = "campaign.jsonl"
MOST_FRAMES = 100
READER = Seat(name="(reader)", role=Role.SPECTATOR)
ARGUMENTS = (DisputeRaised, DisputeWithdrawn, RulingIssued, ActionTakenBack)


class Choices(NamedTuple):
    names: bool = True
    messages: bool = True


class Frame(NamedTuple):
    title: str
    head: str
    board: SafeString
    state: Json


def site_of(
    verifier: Verifier, keeps: Choices, picture: Callable[[str], bytes | None] = lambda hash: None
) -> dict[str, bytes]:
    """By their paths. Raises Unsound. It holds nothing that the export does not, but a map's picture."""
    found, chronicle = verifier.verify(), Chronicle(verifier)
    left_out = set() if keeps.messages else private_actions(chronicle)
    periods = periods_of(chronicle, left_out)
    frames = [*_frames(chronicle, periods)]
    last, cast = frames[-1].state, _seen(chronicle, chronicle.cast)
    measure, measured = chronicle.ruleset.pages.measure, dict[str, Measures]()
    for each in (measure(frame.state) for frame in frames) if measure else ():
        measured[each.period] = each
    context = context_of(chronicle.ruleset, last, cast) | {
        "pages": PAGES,
        "found": found,
        "closing": verifier.closing,
        "keeps": keeps,
        "export": EXPORT if all(keeps) else None,
        "began": chronicle.logged[0].recorded_at,
        "ended": chronicle.logged[-1].recorded_at,
        "period": word_for(chronicle),
        "periods": periods,
        "frames": frames,
        "styles": dict.fromkeys(re.findall(r'rel="stylesheet" href="([^"]+)"', frames[-1].head)),
        "charts": [*charts([*measured.values()])] if measured else [],
        "whole_score": bool(last["desk"]["results"]["points"]) and chronicle.ruleset.points is not None,
        "arguments": [
            each
            for each in chronicle.logged
            if each.action not in left_out
            and (
                isinstance(each.data, ARGUMENTS)
                or (isinstance(each.data, HistoryCorrected) and each.data.instructions)
            )
        ],
        "fairness": chronicle.fairness,
    }
    files = {EXPORT: "".join(verifier.lines()).encode()} if all(keeps) else {}
    for page in PAGES:
        html = _self_contained(
            render_to_string(f"web/site/{page}.html", context | {"page": page}), files, picture
        )
        files[f"{page}.html"] = (
            html if keeps.names else without_names(html, chronicle, Names.in_state(cast).all)
        ).encode()
    return files


def _frames(chronicle: Chronicle, periods: list[Period]) -> Iterator[Frame]:
    """The hall screen's board as each period ended, with all that the export shows."""
    ruleset, known = chronicle.ruleset, chronicle.known_to
    stops = {each.ends_at: each.title for each in periods if 0 < each.ends_at < known}
    every = sorted(stops)[:: ceil(len(stops) / MOST_FRAMES) or 1]
    stops[known] = "The end" if chronicle.found.ended else f"Entry {known}"
    for seq, state in zip([*every, known], chronicle.states([*every, known]), strict=True):
        seen = _seen(chronicle, state)
        context = context_of(ruleset, seen, seen) | {
            "frame": "web/site/frame.html",
            "seat": READER,
            "sender": READER,
        }
        context["scoreboard"] = lambda seen=seen: scoreboard_of(seen["game"], seen["side_names"])
        head, _, board = render_to_string([f"{ruleset.name}/hall.html", "web/hall.html"], context).partition(
            "</head>"
        )
        yield Frame(stops[seq], head, SafeString(board), seen)


def _seen(chronicle: Chronicle, state: CampaignState[Any]) -> Json:
    """No board or chart needs the players' names, or their papers."""
    desk = state.desk
    scores = Desk(objectives=desk.objectives, awards=desk.awards, result=desk.result)
    bare = replace(state, players={}, desk=scores)
    return view_state(chronicle.ruleset, bare, READER, ended=True).model_dump(mode="json")


def _self_contained(html: str, files: dict[str, bytes], picture: Callable[[str], bytes | None]) -> str:
    """Adds the files that it names. No player's text can pass for one, since its quotes are escaped."""

    def static(found: re.Match[str]) -> str:
        files[f"static/{found[2]}"] = Path(str(finders.find(found[2]))).read_bytes()
        return f'{found[1]}="static/{found[2]}"'

    def pictured(found: re.Match[str]) -> str:
        if (content := picture(found[1])) is None:
            return ""
        name = f"static/{found[1]}.webp"
        files[name] = content
        return f'href="{name}"'

    html = re.sub(r'\b(href|src)="/static/([^"]+)"', static, html)
    return re.sub(r'href="/api/v1/pictures/([0-9a-f]+)"', pictured, html)
