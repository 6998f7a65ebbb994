"""What most actions share: the turn that they are meant for, and whose they are."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import product

from rules import turns
from rules.global_war.forces import Force, minus
from rules.global_war.scenario import USA, Side
from rules.global_war.state import SIDES, Fleet, Hex, Nation, Phase, State
from rules.refusals import Forbidden, Refused, look_up
from rules.ruleset import Event
from rules.seats import EVERYONE, Audience, Seat, only

PHASE_NAMES = {"land": "land movement", "combat": "land combat"}
SEASONS = ("winter", "spring", "summer", "autumn")


def season_of(turn: int) -> str:
    """Turn 1 is autumn 1939."""
    years, season = divmod(turn + 2, 4)
    return f"{SEASONS[season]} {1939 + years}"


def phase_name(side: Side, phase: Phase) -> str:
    if phase in ("maintenance", "over"):
        return "maintenance" if phase == "maintenance" else "the end of the war"
    return f"the {'Axis' if side == 'axis' else 'Allied'} {PHASE_NAMES.get(phase, phase)} phase"


PLAYER_PHASES: tuple[Phase, ...] = ("naval", "air", "land", "combat", "production")
PLAY = turns.OrderOfPlay[tuple[Side, Phase]](
    [("axis", "maintenance"), *product(SIDES, PLAYER_PHASES)], lambda phase: phase_name(*phase)
)


@contextmanager
def about(field: str) -> Iterator[None]:
    """A refusal from within names the field, so that a form can show it there."""
    try:
        yield
    except Refused as refused:
        refused.detail = f"{field}: {refused.detail}"
        raise


def require_side(seat: Seat, side: Side, rule: str | None = None) -> None:
    if not seat.speaks_for(side):
        raise Forbidden(f"This is for {SIDES[side]} to do.", rule)


def require_phase(state: State, side: Side, *phases: Phase) -> None:
    now = side if state.phase == "maintenance" else state.side  # Both sides maintain at once.
    PLAY.require((now, state.phase), "GW-1", *product([side], phases))


def own_nation(state: State, seat: Seat, key: str) -> Nation:
    nation = look_up("nation", key, state.nations)
    require_side(seat, nation.side)
    return nation


def own_fleet(state: State, seat: Seat, key: str) -> Fleet:
    fleet = look_up("fleet", key, state.fleets)
    require_side(seat, state.side_of(key))
    return fleet


def find_hex(state: State, key: str) -> Hex:
    return state.hex(key) if state.open_map else look_up("hex", key, state.hexes)


def require_land(state: State, key: str) -> None:
    if (place := find_hex(state, key)).terrain == "sea":
        raise Refused("wrong_terrain", None, f"{place.name} is at sea.")


def require_water(state: State, key: str) -> None:
    if (place := find_hex(state, key)).terrain == "land":
        raise Refused("wrong_terrain", None, f"{place.name} is neither at sea nor a port.")


def require_present(state: State, wanted: Force, there: Force, rule: str | None = None) -> None:
    for nation in wanted:
        look_up("nation", nation, state.nations)
    if missing := minus(wanted, there):
        raise Refused(
            "no_such_units", rule, f"That is {state.spell(missing)} more than there is to choose from."
        )


def require_some(force: Force) -> None:
    if not force:
        raise Refused("no_units", None, "Name at least one strength point.")


def require_able(state: State, key: str, side: Side, force: Force) -> None:
    """The points are in the hex, and fit to move or attack."""
    place, stack = find_hex(state, key), state.stack(key)
    require_some(force)
    require_present(state, force, {nation: stack.units.get(nation, {}) for nation in state.nations_of(side)})
    if idle := minus(force, stack.maintained):
        raise Refused("unmaintained", "GW-3", f"In {place.name}, {state.spell(idle)} went unmaintained.")
    for nation in force:
        require_active(state, nation, key)
    if place.cut_off:
        raise Refused("unsupplied", "GW-13", f"{place.name} has no supply by sea.")


def require_active(state: State, nation: str, key: str) -> None:
    if state.inactive(nation, key):
        raise Refused(
            "inactive", "GW-15", "US units in the Pacific are inactive until there is war with Japan."
        )


def may_attack(state: State, nation: str, targets: Iterable[str]) -> bool:
    own = state.nations[nation]
    return own.war != "peace" and (nation != USA or not own.enemies.isdisjoint(targets))


def entry_rule(nation: str) -> str:
    return "GW-15" if nation == USA else "GW-14"


def require_war(state: State, nation: str, targets: Iterable[str]) -> None:
    if not may_attack(state, nation, targets):
        raise Refused(
            "not_at_war", entry_rule(nation), f"{state.nations[nation].name} is not at war with them."
        )


def fleet_secrets(state: State, side: Side) -> Audience:
    return only(side) if state.settings.spotting else EVERYONE


class TurnOrder(turns.TurnOrder[State, Side]):
    sides = tuple(SIDES)
    most_options = 60  # A large map has thousands.
    turn_rule = "GW-1"


class NationEvent(Event[State]):
    nation: str

    def subjects(self) -> tuple[str, ...]:
        return (f"nations.{self.nation}",)


class FleetSecret(Event[State]):
    """It tells what is in a fleet, so under the spotting option only its side sees it."""

    seen_by: Audience

    def audience(self) -> Audience:
        return self.seen_by
