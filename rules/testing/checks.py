"""What the engine needs of any ruleset, tried on its sample by seeded random play."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from rules.decisions import may_send
from rules.dice import TRIAL_SEED, Dice, Ledger
from rules.engine.desk.house_rules import citable
from rules.engine.log.codec import codec_for
from rules.engine.log.records import Record
from rules.engine.log.replay import replay
from rules.engine.play.memo import Memo
from rules.engine.refusal_codes import REFUSAL_CODES
from rules.prose import listed, words
from rules.refusals import Refused
from rules.ruleset import Action, Event, Ruleset
from rules.seats import SYSTEM, Seat, members, only
from rules.testing.faults import Fault, crash, decider, place_of, require_same
from rules.testing.game import Game, Hall
from rules.testing.random_play import attempt, busy_seats, random_games, random_ruling
from rules.testing.secrecy import ENOUGH, Twins, comparisons
from rules.testing.shortcuts import changes_are_declared, require_fresh_offers
from rules.turns import TurnOrder
from rules.values import Json

Kinds = Sequence[type[Event[Any]] | type[Action[Any]]]
MOST_TWIN_MOVES, MOST_BOT_ENTRIES = 300, 20_000


class Result(NamedTuple):
    check: str
    fault: str | None  # What is wrong, and where.
    untried: str | None = None  # What it cannot vouch for.


def run_checks(ruleset: Ruleset[Any], seed: int = 0) -> Iterator[Result]:
    """One result for each check. Another seed plays other games."""
    return (run_check(name, ruleset, seed) for name in CHECKS)


def run_check(name: str, ruleset: Ruleset[Any], seed: int = 0) -> Result:
    try:
        return Result(name, None, CHECKS[name](ruleset, Random(seed)))
    except Fault as fault:
        return Result(name, str(fault))
    except Exception as error:
        return Result(name, crash(ruleset, error))


def names_are_declared(ruleset: Ruleset[Any], random: Random) -> str | None:
    codec = codec_for(ruleset)
    _require_own_tags(ruleset.events, codec.events)
    _require_own_tags(ruleset.actions, codec.all_actions)
    for game, move in random_games(ruleset, random):
        for event in move.events:
            if unknown := set(event.rules) - {rule.id for rule in citable(ruleset, game.campaign)}:
                raise Fault(
                    f"{place_of(type(event.data))} cites {min(unknown)}, which is not among the rules."
                )
            _require_readers(game, event)
        for seat, action in _proposed(game):
            if isinstance(refused := attempt(_decide, action, game.campaign.game, seat), Refused):
                _require_declared(ruleset, refused, decider(type(action)))
    lost = [f"{words(topic)}, for {listed(tags)}" for topic, tags in codec.displaced.items()]
    return f"Its own tags take the place of these parts of the desk: {'; '.join(lost)}." if lost else None


def decide_changes_nothing(ruleset: Ruleset[Any], random: Random) -> None:
    dump = TypeAdapter(ruleset.state_type).dump_json

    @contextmanager
    def watching(state: Any, code: Any) -> Iterator[None]:
        before = dump(state)
        yield
        if before != (after := dump(state)):
            fault = f"{place_of(code)} changes the state, which only an event may do"
            require_same(json.loads(after), json.loads(before), fault)

    def try_out(state: Any, kind: type[Action[Any]], tries: Sequence[tuple[Seat, Action[Any]]]) -> None:
        with watching(state, decider(kind)):
            answers = [
                [repr(attempt(_decide, action, state, seat)) for _ in range(2)] for seat, action in tries
            ]
        for first, again in answers:
            if first != again:
                raise Fault(f"{place_of(decider(kind))} takes its luck from elsewhere than `dice`: {first}")

    def watched_due(state: Any) -> Iterator[Action[Any]]:
        for action in ruleset.due(state):
            try_out(state, type(action), [(SYSTEM, action)])
            yield action

    def try_all(game: Game) -> None:
        state = game.campaign.game
        for kind in ruleset.actions:
            with watching(state, kind if issubclass(kind, TurnOrder) else kind.candidates):
                tries = list(_proposed(game, [kind]))
            if tries:
                try_out(state, kind, tries)
        for tick in ruleset.ticks(game.hour) if game.hour else ():
            try_out(state, type(tick), [(SYSTEM, tick)])
        with watching(state, ruleset.view):
            for seat in busy_seats(game):
                game.view(seat)

    watched = replace(ruleset, due=watched_due)
    try_all(Game(watched))
    for game, _ in random_games(watched, random):
        try_all(game)


def replay_equals_live_state(ruleset: Ruleset[Any], random: Random) -> None:
    for game, move in random_games(ruleset, random):
        _require_sound(game, f"After {move.seat} sent {move.action} {move.data}")


def offers_are_accepted(ruleset: Ruleset[Any], random: Random) -> str | None:
    own, sent = {kind.tag: kind for kind in ruleset.actions if kind.sendable()}, set()
    memos = defaultdict[Game, Memo](Memo)
    for game, move in random_games(ruleset, random):
        sent.add(move.action)
        seat = random.choice(busy_seats(game))
        require_fresh_offers(memos[game], game, seat, every := game.state(seat)["allowed_actions"])
        offered = [allowed for allowed in every if allowed["type"] in own]
        for allowed in random.sample(offered, min(4, len(offered))):
            tag, choice = allowed["type"], random.choice(allowed["choices"])
            sent.add(tag)
            if isinstance(refused := attempt(game.fork().act, seat, tag, choice), Exception):
                raise Fault(
                    f"{place_of(own[tag])} is offered to {seat} as {choice}, but then refused: {refused}"
                )
    return f"Random play never came to {listed(left)}." if (left := sorted(own.keys() - sent)) else None


def secrecy(ruleset: Ruleset[Any], random: Random) -> str | None:
    if not ruleset.keeps_secrets:
        return "No event has an `audience`, so all are public."
    twins = Twins(ruleset, random)
    for _ in comparisons(twins, MOST_TWIN_MOVES, ruling_chance=0.3):
        if min(twins.partings.values()) >= ENOUGH:
            break
    if not twins.partings:
        raise Fault("No secret came out in two ways to try. Let `candidates` propose two secret choices.")
    left = sorted(twins.secret_actions & {kind.tag for kind in ruleset.actions} - twins.partings.keys())
    return f"These never came out in two ways: {listed(left)}." if left else None


def random_rulings(ruleset: Ruleset[Any], random: Random) -> None:
    for game, _ in random_games(ruleset, random):
        if random.random() < 0.4:
            orders = random_ruling(random, game.seen_by(game.umpire))
            preview = attempt(game.preview, game.umpire, orders)
            ruled = attempt(game.act, game.umpire, "issue_ruling", orders)
            if isinstance(ruled, list):
                _require_sound(game, f"After the ruling {orders}")
            elif not (isinstance(preview, Exception) or preview.broken or preview.doubts):
                raise Fault(f"The ruling {orders} is refused, though its preview had no objection: {ruled}")


class _WatchedHall(Hall):
    def act(self, seat: str, action: str, data: Json, dice: Sequence[int] = ()) -> str:
        if len(self.game.log) > MOST_BOT_ENTRIES:
            raise Fault(f"The bots are still playing after {MOST_BOT_ENTRIES:,} events.")
        return super().act(seat, action, data, dice)


def bots_finish(ruleset: Ruleset[Any], random: Random) -> None:
    game = Game(ruleset, dice_seed=str(random.random()))
    ruleset.bots(_WatchedHall(game), random)
    if not game.campaign.ended:
        raise Fault(f"{place_of(ruleset.bots)} returns without the umpire's end_campaign.")
    _require_sound(game, "After the bots' game")


CHECKS: dict[str, Callable[[Ruleset[Any], Random], str | None]] = {
    "names are declared": names_are_declared,
    "decide changes nothing": decide_changes_nothing,
    "replay equals live state": replay_equals_live_state,
    "offers are accepted": offers_are_accepted,
    "changes are declared": changes_are_declared,
    "secrecy": secrecy,
    "random rulings": random_rulings,
    "bots finish": bots_finish,
}


def _proposed(game: Game, kinds: Iterable[type[Action[Any]]] = ()) -> Iterator[tuple[Seat, Action[Any]]]:
    for seat in map(game.campaign.seats.__getitem__, busy_seats(game)):
        for kind in kinds or game.ruleset.actions:
            if kind.sendable() and may_send(seat, kind):
                yield from (
                    (seat, action) for action in islice(kind.candidates(game.campaign.game, seat), 10)
                )


def _decide(action: Action[Any], state: Any, seat: Seat) -> list[Event[Any]]:
    events = list(action.decide(state, seat, Dice(TRIAL_SEED, Ledger())))
    if not events or not all(isinstance(each, Event) for each in events):
        raise Fault(f"{place_of(decider(type(action)))} should `yield` one event or more.")
    return events


def _require_own_tags(own: Kinds, among: Kinds) -> None:
    times = Counter((kind.tag, kind.version) for kind in among)
    for kind in own:
        if times[kind.tag, kind.version] > 1:
            raise Fault(f"{place_of(kind)} has the tag '{kind.tag}', which is in use already.")


def _require_declared(ruleset: Ruleset[Any], refused: Refused, by: Any) -> None:
    if ruleset.refusal_codes and refused.code not in (*REFUSAL_CODES, *ruleset.refusal_codes):
        raise Fault(f"{place_of(by)} refuses with '{refused.code}': add it to refusal_codes.")
    if refused.rule and all(rule.id != refused.rule for rule in ruleset.citable):
        raise Fault(f"{place_of(by)} refuses with {refused.rule}, which is not among the rules.")


def _require_readers(game: Game, event: Record) -> None:
    seats = game.campaign.seats.values()
    sides, alone = {only(seat.side) for seat in seats if seat.side}, {seat.alone for seat in seats}
    for member in set(members(event.audience)) - sides:
        if member not in alone:
            raise Fault(f"{place_of(event.data.audience)} names {member}, which is no side or seat.")
        if not game.ruleset.seats_keep_secrets:
            raise Fault(f"{place_of(event.data.audience)} names a single seat: set seats_keep_secrets.")


def _require_sound(game: Game, when: str) -> None:
    codec = codec_for(game.ruleset)
    for how, state in (
        ("a replay", replay(game.ruleset, game.log)),
        ("a snapshot", codec.copy(game.campaign)),
    ):
        if state != game.campaign:
            other = dict(codec.snapshots.dump_python(state))
            require_same(game.snapshot(), other, f"{when}, the live state differs from {how}")
            raise Fault(f"{when}, the live state has a value of another type than {how} has.")
    for breach in game.ruleset.check(game.campaign.game):
        raise Fault(f"{when}, {place_of(game.ruleset.check)} says: {breach}")
