"""Who stands at which table, and a battlegroup that leaves the hall for good."""

from rules.arctic_strike.orders import BattlegroupEvent
from rules.arctic_strike.state import State
from rules.ruleset import HallTable


class BattlegroupWithdrawn(BattlegroupEvent):
    tag = "battlegroup_withdrawn"
    name: str

    def evolve(self, state: State) -> None:
        super().evolve(state)
        del state.battlegroups[self.battlegroup]
        for card in state.cards.values():
            if card.battlegroup == self.battlegroup:
                card.battlegroup = None

    def describe(self, state: State) -> str:
        return f"{self.name} is withdrawn from the game. Any air cards that it held go back to its staff."


def withdrawal(state: State, seat: str) -> BattlegroupWithdrawn | None:
    group = state.battlegroups.get(seat)
    return BattlegroupWithdrawn(battlegroup=seat, name=group.name) if group else None


def tables(state: State) -> dict[str, HallTable]:
    """A battlegroup in transit is with the table that it left."""
    groups = state.battlegroups.items()
    return {
        key: HallTable(table.name, [seat for seat, group in groups if group.table == key])
        for key, table in state.tables.items()
    }
