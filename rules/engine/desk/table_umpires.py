"""The tables of the hall: which umpire stands at each, and what they note there."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import Field

from rules.dice import Dice
from rules.engine.campaign import AddressedEvent, CampaignEvent, CampaignState, DeskAction, Moment
from rules.engine.desk.addresses import names_of
from rules.engine.desk.papers import Posting
from rules.prose import said, titled
from rules.refusals import Refused, look_up
from rules.ruleset import Events, HallTable, Ruleset
from rules.seats import EVERYONE, Role, Seat
from rules.values import Id, Prose


class UmpirePosted(CampaignEvent):
    tag = "umpire_posted"
    umpire: str
    table: str | None
    table_name: str | None
    seats: tuple[str, ...]

    def evolve(self, state: CampaignState[Any]) -> None:
        if self.table:
            state.desk.postings[self.umpire] = Posting(self.table, self.seats)
        else:
            state.desk.postings.pop(self.umpire, None)

    def describe(self, state: CampaignState[Any]) -> str:
        among = f", with {names_of(state, self.seats)}" if self.seats else ""
        return f"{state.seat_name(self.umpire)} looks after {self.table_name or 'the whole hall'}{among}."


class NoteMade(AddressedEvent):
    tag = "note_made"
    by: str
    table: str | None
    table_name: str | None
    text: str

    def describe(self, state: CampaignState[Any]) -> str:
        where = f" at {self.table_name}" if self.table else ""
        return f"{state.seat_name(self.by)} notes{where}: {said(self.text)}"


class PostUmpire(DeskAction):
    """Give an umpire a table. Their page then opens on its forces and disputes."""

    tag = "post_umpire"
    editable = ("umpire", "table", "seats")
    umpire: Id
    table: Id | None = Field(None, description="One of the game's, or a new name. None is the whole hall.")
    seats: Annotated[tuple[Id, ...], Field(max_length=100)] = Field(
        (), description="Those who play there, besides any that the game itself puts there."
    )

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        seats, tables = state.campaign.seats, tables_of(state.log.ruleset, state.campaign)
        look_up("umpire", self.umpire, {key: each for key, each in seats.items() if each.role is Role.UMPIRE})
        for name in self.seats:
            look_up("seat", name, seats)
        if self.table and self.table not in tables and not self.seats:
            raise Refused("unknown_table", None, "seats: the game has no such table, so say who plays at it.")
        yield UmpirePosted(
            umpire=self.umpire,
            table=self.table,
            table_name=self.table
            and (tables[self.table].name if self.table in tables else titled(self.table)),
            seats=self.seats if self.table else (),
        )

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        yield cls(umpire=seat.name)


class MakeNote(DeskAction):
    """Put on the record what happened at a table."""

    tag = "make_note"
    editable = ("text", "table", "private")
    text: Prose
    table: Id | None = Field(None, description="Without it, the umpire's own, if any.")
    private: bool = Field(False, description="Only its writer and umpires with no side see it.")

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        table = table_meant(state, seat, self.table)
        yield NoteMade(
            readers=seat.alone if self.private else EVERYONE,
            by=seat.name,
            table=table,
            table_name=table and tables_of(state.log.ruleset, state.campaign)[table].name,
            text=self.text,
        )

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        yield cls(text="What happened")


def tables_of(ruleset: Ruleset[Any], state: CampaignState[Any]) -> dict[str, HallTable]:
    """The game's own and those that umpires have named, each with its players and its umpires."""
    placed = {seat for posting in state.desk.postings.values() for seat in posting.seats}
    tables = {
        key: HallTable(name, [seat for seat in seats if seat not in placed])
        for key, (name, seats) in ruleset.hall_tables(state.game).items()
    }
    for umpire, posting in state.desk.postings.items():
        name, seats = tables.get(posting.table) or HallTable(titled(posting.table), ())
        tables[posting.table] = HallTable(name, [*dict.fromkeys((*seats, *posting.seats, umpire))])
    return tables


def table_meant(moment: Moment, seat: Seat, named: str | None) -> str | None:
    """The one that an action names, or else the one at which its seat is."""
    tables = tables_of(moment.log.ruleset, moment.campaign)
    if named:
        look_up("table", named, tables)
    return named or next((key for key, table in tables.items() if seat.name in table.seats), None)
