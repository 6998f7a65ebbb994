"""Plays any ruleset by picking from what its actions propose."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple, TypeVar

from rules.decisions import may_send
from rules.engine.desk.clock import BellRang
from rules.engine.log.records import Record
from rules.engine.play.submissions import data_of
from rules.malformed import Malformed
from rules.refusals import Refused
from rules.ruleset import Action, Ruleset
from rules.testing.game import Game
from rules.values import Json

T = TypeVar("T")
WAYS_TRIED = 8
MOVES = 60
BELL_CHANCES = (0.06, 0.4)  # One game of busy hours, and one of many.


class Move(NamedTuple):
    seat: str
    action: str
    data: Json
    events: list[Record]


def attempt(call: Callable[..., T], *arguments: Any) -> T | Refused | Malformed:
    """What it gives, or its refusal."""
    try:
        return call(*arguments)
    except (Refused, Malformed) as refusal:
        return refusal


def playing_umpires(ruleset: Ruleset[Any]) -> dict[str, Json]:
    """An umpire for each side, as extra seats."""
    own = {seat.name: seat.side for seat in ruleset.seats(ruleset.opening(ruleset.sample))}
    umpires = {f"{side}-umpire": side for side in sorted(filter(None, own.values()))}
    return {name: {"role": "umpire", "side": side} for name, side in umpires.items() if name not in own}


def busy_seats(game: Game) -> list[str]:
    """One seat of each role and side, so that a few forces see a lot of play."""
    return list(
        {(seat.role, seat.side): name for name, seat in reversed(game.campaign.seats.items())}.values()
    )


def vary(random: Random, editable: Iterable[str], choice: Json) -> Json:
    """Share out differently any editable field that spreads a total."""
    data = dict(choice)
    for field in editable:
        spread = data.get(field)
        if isinstance(spread, dict) and spread and all(type(n) is int for n in spread.values()):
            picks = random.choices(list(spread), k=sum(spread.values()))
            data[field] = {key: picks.count(key) for key in spread}
    return data


def nudged(editable: Iterable[str], data: Json) -> Iterator[Json]:
    """With one editable number or text a little different. It may well be refused."""
    for field in editable:
        if type(value := data.get(field)) is int:
            yield from ({**data, field: value + step} for step in (1, -1))
        elif isinstance(value, str):
            yield {**data, field: f"{value} too"}


def ways(game: Game, random: Random, seat: str, kind: type[Action[Any]]) -> Iterator[Json]:
    """Some of the kind's candidates. Trying them is far quicker than listing all that is allowed."""
    found = list(kind.candidates(game.campaign.game, game.campaign.seats[seat]))
    for way in random.sample(found, min(len(found), WAYS_TRIED)):
        yield vary(random, kind.editable, data_of(way))


def play_on(
    game: Game,
    random: Random,
    seats: Sequence[str],
    preferred: Collection[str] = (),
    bell_chance: float = 0.06,
) -> Move | None:
    """Some seat takes one of the ruleset's own actions, or else the clock moves on."""
    rings = random.random() < bell_chance
    if bell_chance and (rings or not game.hour) and (move := _ring(game)):
        return move
    tries = [(seat, kind) for seat in seats for kind in game.ruleset.actions if kind.sendable()]
    for seat, kind in sorted(random.sample(tries, len(tries)), key=lambda each: each[1].tag not in preferred):
        sender = game.campaign.seats.get(seat)
        for data in ways(game, random, seat, kind) if sender and may_send(sender, kind) else ():
            if isinstance(events := attempt(game.act, seat, kind.tag, data), list):
                return Move(seat, kind.tag, data, events)
    return None if game.listed.of_type(BellRang.tag, len(game.log) - 1) else _ring(game)


def random_games(ruleset: Ruleset[Any], random: Random) -> Iterator[tuple[Game, Move]]:
    for bell_chance in BELL_CHANCES:
        game = Game(ruleset, dice_seed=str(random.random()))
        for _ in range(MOVES):
            if move := play_on(game, random, busy_seats(game), bell_chance=bell_chance):
                yield game, move


def _ring(game: Game) -> Move | None:
    if game.campaign.game.night or game.campaign.ended:
        return None
    action, data = ("ring_bell", {"hour": game.hour}) if game.hour else ("start_clock", {})
    return Move(game.umpire, action, data, game.act(game.umpire, action, data))


def random_ruling(random: Random, events: Sequence[Json]) -> Json:
    """Orders that may well be refused. `events` are those that the umpire can see."""
    asked = [event for event in events if event.get("input")]
    target, other = random.choice(asked[-25:]), random.choice(asked)
    alike = random.choice([each for each in asked if each["input"]["type"] == target["input"]["type"]])
    rulings = [event["action"] for event in events if event.get("type") == "ruling_issued"]
    rolled = [event["action"] for event in events if event.get("dice")]
    copy = {"type": other["input"]["type"], "data": other["input"]["data"], "on_behalf_of": other["seat"]}
    choices: list[Json] = [
        {"void": [target["action"]]},
        {"void": [target["action"], other["action"]]},
        {"amend": {target["action"]: alike["input"]["data"]}},
        {"insert": [{"before": target["action"], **copy}]},
        *([{"reroll": [random.choice(rolled)]}] if rolled else []),
        *([{"overturn": random.choice(rulings)}] if rulings else []),
    ]
    later = random.choice(["recalculate", "keep"])
    return {"reason": "At random", "later_actions": later, **random.choice(choices)}
