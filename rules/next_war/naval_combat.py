"""Ships against ships, and aircraft against ships (NW-9, NW-20, NW-21)."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Annotated

from pydantic import Field

from rules.dice import Dice
from rules.next_war.combat import (
    Combat,
    Forecast,
    Prospect,
    Rolled,
    effect,
    outcomes,
    overall,
    prospect,
    totals,
)
from rules.next_war.flak import FlakFired, flak_meaning, flak_reading
from rules.next_war.losses import SquadronHit, ship_losses
from rules.next_war.orders import (
    Fields,
    Group,
    Some,
    flying,
    living,
    names,
    require_phase,
    require_side,
    ship_named,
    side_of,
)
from rules.next_war.scenario import Flak, Side
from rules.next_war.stand_ins import casualties
from rules.next_war.state import Ship, State, enemy_of
from rules.prose import listed
from rules.refusals import Refused
from rules.ruleset import Event, Events
from rules.seats import SYSTEM, Seat
from rules.tables import Reading
from rules.values import Id

Flight = tuple[int, ...]  # The half steps left to each squadron still flying, which are the last named.


class ShipAttacked(Rolled):
    tag = "ship_attacked"
    rules = ("NW-9", "NW-21")
    ships: tuple[str, ...] = ()
    squadrons: tuple[str, ...] = ()
    target: str
    ew: int
    hit: bool

    def tell(self, state: State) -> str:
        by = names(state.ships, self.ships) if self.ships else names(state.squadrons, self.squadrons)
        fate = "hit" if self.hit else "missed"
        return f"{state.ships[self.target].name}, behind EW{self.ew}, is {fate} by {by}"

    def subjects(self) -> tuple[str, ...]:
        return (f"ships.{self.target}",)


class CriticalRolled(Rolled):
    tag = "critical_rolled"
    rules = ("NW-9",)
    target: str
    critical: bool

    def tell(self, state: State) -> str:
        return f"The hit on {state.ships[self.target].name} is {'' if self.critical else 'not '}critical"

    def subjects(self) -> tuple[str, ...]:
        return (f"ships.{self.target}",)


class ShipsEngaged(Event[State]):
    tag = "ships_engaged"
    rules = ("NW-20",)
    ships: tuple[str, ...]
    in_hex: bool

    def evolve(self, state: State) -> None:
        for key in self.ships:
            ship = state.ships[key]
            ship.spotted, ship.engaged = True, "in_hex" if self.in_hex else ship.engaged or "adjacent"

    def describe(self, state: State) -> str:
        hexes = dict.fromkeys(state.ships[key].hex for key in self.ships)
        where = "in one hex" if self.in_hex else f"between {listed(hexes)}"
        return f"{names(state.ships, self.ships)} fight a round {where}."

    def subjects(self) -> tuple[str, ...]:
        return tuple(f"ships.{key}" for key in self.ships)


class ShipAttack(Combat):
    target: Id

    def aimed_at(self, state: State, side: Side, attack: int) -> Ship:
        require_side(enemy_of(side), [target := ship_named(state, self.target)])
        if not attack:
            raise Refused("no_strength", "NW-9", "The attackers have no strength against ships.")
        if not target.spotted:
            raise Refused("not_spotted", "NW-20", f"target: {target.name} has not been spotted.")
        return target

    def shoot(self, state: State, dice: Dice, attack: int, ew: int, **by: tuple[str, ...]) -> Events:
        shot, critical = self._readings(state, attack)
        working = shot.roll(dice, "naval", self.target, state.when)
        hit = _pierces(shot, working.result, ew)
        yield ShipAttacked(**by, target=self.target, ew=ew, hit=hit, working=working)
        if hit:
            working = critical.roll(dice, "critical", self.target, state.when)
            sunk = _pierces(critical, working.result, ew)
            yield CriticalRolled(target=self.target, critical=sunk, working=working)
            yield from ship_losses(state, self.target, state.ships[self.target].left if sunk else 1)

    def odds(
        self, state: State, attacks: Mapping[int, Fraction], full: int, ew: int, flak: Sequence[Prospect] = ()
    ) -> Forecast:
        """`attacks` has the chance of each strength that the flak may leave. At 0 no attack is made."""
        hit = sunk = Fraction(0)
        for attack, chance in attacks.items():
            if attack:
                hits, sinks = (_chance_to_pierce(each, ew) for each in self._readings(state, attack))
                hit, sunk = hit + chance * hits, sunk + chance * hits * sinks
        (shot, critical), target = self._readings(state, full), state.ships[self.target]
        stopped, after = attacks.get(0, Fraction(0)), sunk / hit if hit else _chance_to_pierce(critical, ew)
        first = [("stopped by flak", stopped), ("a miss", 1 - stopped - hit), ("a step lost", hit)]
        second = [("no worse", 1 - after), ("sunk", after)]
        fate = [("unharmed", 1 - hit), ("a step lost" if target.left > 1 else "sunk", hit - sunk)]
        rolls = [
            *flak,
            Prospect(title=f"Against EW{ew}", odds=shot.odds(), outcomes=outcomes(first)),
            Prospect(title="After a hit", odds=critical.odds(), outcomes=outcomes(second)),
        ]
        return Forecast(prospects=rolls, overall=[overall(target.name, [*fate, ("sunk", sunk)], rolls)])

    def _readings(self, state: State, attack: int) -> tuple[Reading, Reading]:
        differential = attack - state.ships[self.target].defence
        return Reading(state.table("naval"), differential), Reading(state.table("critical-hit"), differential)


class FightAtSea(ShipAttack):
    """Fire on a spotted ship in the same hex or the next. The other side answers with its own action."""

    tag = "fight_at_sea"
    ships: Group
    range: Annotated[int, Field(ge=0, le=99)] = Field(1, description="In hexes, of the furthest firer.")

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        attack, target = self._aim(state, seat)
        require_phase(state, "NW-20", "pact", "nato")
        stack = (*self.ships, *state.ships_in(target.hex, target.side))
        yield ShipsEngaged(ships=stack, in_hex=all(state.ships[key].hex == target.hex for key in self.ships))
        yield from self.shoot(state, dice, attack, target.ew, ships=self.ships)

    def forecast(self, state: State, seat: Seat) -> Forecast:
        attack, target = self._aim(state, SYSTEM)
        return self.odds(state, {attack: Fraction(1)}, attack, target.ew)

    def _aim(self, state: State, seat: Seat) -> tuple[int, Ship]:
        ships = [ship_named(state, key) for key in self.ships]
        side, attack = side_of(seat, *ships), sum(ship.attack for ship in ships)
        if self.range > 1:
            raise Refused("out_of_range", "NW-20", "range: ships fight in the same hex or the next.")
        return attack, self.aimed_at(state, side, attack)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        if ships := tuple(key for key, ship in living(state.ships, side).items() if ship.attack)[:3]:
            yield from ({"ships": ships, "target": key} for key in _spotted(state, enemy_of(side)))


class StrikeShip(ShipAttack):
    """Attack a spotted ship from the air. The flak of its stack, and of ships a hex away, fires first."""

    tag = "strike_ship"
    squadrons: Group
    nearby: Some = Field((), description="Enemy ships one hex from the target.")

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        target = self._aim(state, seat)
        require_phase(state, "NW-21", "pact", "nato")
        flight = self._flight(state)
        for key, rating in self._flak(state, target).items():
            if not flight:
                return
            leader = self._flying(flight)[0]
            working = flak_reading(state, rating).roll(dice, "ship-flak", key, state.when)
            yield FlakFired(firer=key, afloat=True, squadron=leader, working=working)
            before, flight = flight, _after_flak(flight, working.result)
            if halves := sum(before) - sum(flight):
                yield SquadronHit(squadron=leader, halves=halves)
        if attack := self._attack(state, flight):
            ew = _ew_against_air(state, target)
            yield from self.shoot(state, dice, attack, ew, squadrons=self._flying(flight))

    def forecast(self, state: State, seat: Seat) -> Forecast:
        target, whole, flak = self._aim(state, SYSTEM), self._flight(state), []
        flights = {whole: Fraction(1)}
        for key, rating in self._flak(state, target).items():
            reading = flak_reading(state, rating)
            flak.append(prospect(f"Flak of {state.ships[key].name}", reading, flak_meaning))
            flights = totals(
                (_after_flak(flight, result), chance * then)
                for (flight, chance), (result, then) in product(flights.items(), reading.chances().items())
            )
        attacks = totals((self._attack(state, flight), chance) for flight, chance in flights.items())
        strike = self.odds(state, attacks, self._attack(state, whole), _ew_against_air(state, target), flak)
        if not flak:
            return strike
        downed = sorted(((len(whole) - len(each), chance) for each, chance in flights.items()), reverse=True)
        losses = ((names(state.squadrons, self.squadrons[:n]) if n else "none", p) for n, p in downed)
        return Forecast(
            prospects=strike.prospects,
            overall=[*strike.overall, overall("Shot down by flak", losses, flak)],
            notes=["The attack's chances include the flak. Its column is the one for the whole group."],
        )

    def _flight(self, state: State) -> Flight:
        return tuple(state.squadrons[key].halves_left for key in self.squadrons)

    def _flying(self, flight: Flight) -> tuple[str, ...]:
        return self.squadrons[len(self.squadrons) - len(flight) :]

    def _attack(self, state: State, flight: Flight) -> int:
        return sum(state.squadrons[key].naval for key in self._flying(flight))

    def _aim(self, state: State, seat: Seat) -> Ship:
        squadrons = flying(state, self.squadrons)
        return self.aimed_at(state, side_of(seat, *squadrons), sum(each.naval for each in squadrons))

    def _flak(self, state: State, target: Ship) -> dict[str, Flak]:
        ships = state.ships_in(target.hex, target.side) | {key: ship_named(state, key) for key in self.nearby}
        require_side(target.side, ships.values())
        return {key: ship.flak for key, ship in ships.items() if ship.flak and not ship.submerged}

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        if able := tuple(key for key, each in living(state.squadrons, side).items() if each.naval)[:3]:
            yield from ({"squadrons": able, "target": key} for key in _spotted(state, enemy_of(side)))


def _after_flak(flight: Flight, result: str) -> Flight:
    """A ship fires at the first squadron, and hits beyond its last half step are wasted."""
    if flight and (left := flight[0] - casualties(result)) > 0:
        return (left, *flight[1:])
    return flight[1:]


def _ew_against_air(state: State, target: Ship) -> int:
    """NW-21"""
    return (
        target.ew
        if target.submerged
        else max(each.ew for each in state.ships_in(target.hex, target.side).values())
    )


def _pierces(reading: Reading, result: str, ew: int) -> bool:
    return effect(reading.table, result, "up_to_ew", otherwise=-1) >= ew


def _chance_to_pierce(reading: Reading, ew: int) -> Fraction:
    return sum((p for result, p in reading.chances().items() if _pierces(reading, result, ew)), Fraction(0))


def _spotted(state: State, side: Side) -> list[str]:
    return [key for key, ship in living(state.ships, side).items() if ship.spotted]
