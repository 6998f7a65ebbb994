"""Each table plays at its own pace: a turn is one player turn for each side (AS-23)."""

from collections.abc import Iterator
from typing import Self

from rules.arctic_strike.orders import require_turn
from rules.arctic_strike.state import State
from rules.arctic_strike.transits import count_down
from rules.days import require_play
from rules.dice import Dice
from rules.refusals import Forbidden, look_up
from rules.ruleset import Action, Event, Events
from rules.seats import Role, Seat
from rules.values import Id, Turn


class PlayerTurnEnded(Event[State]):
    tag = "player_turn_ended"
    rules = ("AS-23",)
    table: str
    turn: int
    side: str

    def evolve(self, state: State) -> None:
        table = state.tables[self.table]
        table.player_turns += 1
        whole_turn = self.side == table.players[1]
        for group in state.battlegroups.values():
            here = group.table == self.table
            if here:
                for unit in group.units.values():
                    unit.acted = 0
                ours = group.side == self.side
                group.jamming = "in_force" if group.jamming and not ours else None
            if here and whole_turn:
                group.boost = None
            # Nobody may be playing turns on its rear table, so those of the table that it fled count too.
            if whole_turn and (here or (group.broke_in and group.broke_in[1] == self.table)):
                group.rally_tried = False

    def subjects(self) -> tuple[str, ...]:
        return (f"tables.{self.table}",)

    def describe(self, state: State) -> str:
        side, table = state.sides[self.side].name, state.tables[self.table].name
        return f"{side} ends its half of turn {self.turn} on {table}."


class EndPlayerTurn(Action[State]):
    """Pass play on a table to the other side. Naming the turn keeps two taps from ending two."""

    tag = "end_player_turn"
    fact = True
    roles = (Role.COMMANDER,)
    table: Id
    turn: Turn
    side: Id

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        table, side = (
            look_up("table", self.table, state.tables, "AS-1"),
            look_up("side", self.side, state.sides),
        )
        if seat.role is Role.COMMANDER:
            group = state.battlegroups.get(seat.name)
            if group is None or group.table != self.table or group.transit:
                raise Forbidden(f"This battlegroup is not on {table.name}.")
        # An empty half of a table has nobody to end its turn, so then the other side may.
        present = any(
            group.side == self.side and group.table == self.table and not group.transit
            for group in state.battlegroups.values()
        )
        if present and not seat.speaks_for(self.side):
            raise Forbidden(f"This seat cannot end a player turn of {side.name}.")
        require_play(state)
        require_turn(state, self.table, self.turn, self.side, "AS-23")
        yield PlayerTurnEnded(table=self.table, turn=self.turn, side=self.side)
        if self.side == table.players[1]:
            yield from count_down(state, self.table)

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        return (cls(table=key, turn=table.turn, side=table.to_play) for key, table in state.tables.items())
