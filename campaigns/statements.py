"""The few statements that most requests run, as plain SQL over the models' own columns.

The ORM takes several times longer to build one of these than the database takes to run it.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models

from campaigns.models import Campaign, Seat, Stored
from rules.engine.desk.recovery import RecoveryBegan
from rules.engine.log.replay import Row

M = TypeVar("M", bound=models.Model)


MOST_HELD = 2000  # Rows.
_RECEIPTS = "SELECT action, seat_id, request, body FROM campaigns_receipt WHERE campaign_id = %s AND action"


@cache
def _tokens() -> str:
    return f"""SELECT digest, {_columns(Seat)}, {_columns(Campaign)} FROM campaigns_token
        JOIN campaigns_seat ON campaigns_seat.id = seat_id
        JOIN campaigns_campaign ON campaigns_campaign.id = campaign_id WHERE digest"""


def seats_by_token(digests: Collection[str]) -> dict[str, Seat]:
    seats = {}
    for digest, *row in _run(f"{_tokens()} IN {_marks(digests)}", [*digests]):
        seat = seats[digest] = _instance(Seat, row)
        seat.campaign, seat.token_digest = _instance(Campaign, row[len(_fields(Seat)) :]), digest
    return seats


def locked_campaign(key: UUID) -> Campaign:
    # SQLite has no row locks, but there every transaction begins by taking the write lock.
    lock = "FOR NO KEY UPDATE" if connections[DEFAULT_DB_ALIAS].vendor == "postgresql" else ""
    (row,) = _run(f"SELECT {_columns(Campaign)} FROM campaigns_campaign WHERE id = %s {lock}", [key.hex])
    return _instance(Campaign, row)


def receipt_of(campaign: Campaign, action: UUID) -> Stored | None:
    known = campaign.writing.receipts
    return known[action] if action in known else receipts_of(campaign, [action])[action]


def receipts_of(campaign: Campaign, actions: Collection[UUID]) -> dict[UUID, Stored | None]:
    values = [campaign.id.hex, *(each.hex for each in actions)]
    rows = _run(f"{_RECEIPTS} IN {_marks(actions)}", values) if actions else []
    return dict.fromkeys(actions) | {UUID(str(row[0])): row[1:] for row in rows}


def entries(campaign: Campaign, condition: str, *values: Any) -> list[Row]:
    """From the database that the campaign was read from, which may be a backup's."""
    sql = f"SELECT seq, audience, body, hash FROM campaigns_entry WHERE campaign_id = %s AND {condition}"
    return _run(sql, [campaign.id.hex, *values], campaign._state.db)


def entries_of_seats(campaign: Campaign, seat: str | None, like: str, since: datetime | None) -> list[Row]:
    """Of that seat or else the umpires, in no order. Asked to sort, SQLite would walk the whole log."""
    umpires = "SELECT name FROM campaigns_seat WHERE campaign_id = %s AND role = 'umpire'"
    condition = f"seat IN ({'%s' if seat else umpires}) AND body LIKE %s AND seq > %s"
    after = 0
    if since:
        sql = "SELECT min(seq) - 1 FROM (SELECT seq + 0 AS seq FROM campaigns_entry WHERE campaign_id = %s"
        time = _prepared(Campaign, {"recorded_at": since})
        ((after,),) = _run(f"{sql} AND recorded_at > %s) AS later", [campaign.id.hex, *time])
    return [] if after is None else entries(campaign, condition, seat or campaign.id.hex, like, after)


def places_of(campaign: Campaign, tags: Collection[str], first: int, last: int) -> list[int]:
    sql = "SELECT seq FROM campaigns_entry WHERE campaign_id = %s AND seq BETWEEN %s AND %s AND type IN"
    values = [campaign.id.hex, first, last, *tags]
    return [seq for (seq,) in _run(f"{sql} {_marks(tags)}", values, campaign._state.db)]


def last_action_of(campaign: Campaign, seat: str) -> str | None:
    sql = "SELECT action FROM campaigns_entry WHERE campaign_id = %s AND seat = %s AND seq <= %s"
    values = [campaign.id.hex, seat, campaign.seq, RecoveryBegan.tag]
    rows = _run(f"{sql} AND type <> %s ORDER BY seq DESC LIMIT 1", values, campaign._state.db)
    return rows[0][0] if rows else None


def snapshots_up_to(campaign: Campaign, fingerprint: str, seq: int) -> list[tuple[int, int]]:
    """The `seq` and `ruling` of the last few, the latest first."""
    sql = (
        "SELECT seq, ruling FROM campaigns_snapshot WHERE campaign_id = %s AND fingerprint = %s AND seq <= %s"
    )
    return _run(f"{sql} ORDER BY seq DESC LIMIT 20", [campaign.id.hex, fingerprint, seq], campaign._state.db)


def snapshot(campaign: Campaign, fingerprint: str, seq: int, ruling: int) -> str | None:
    """Only if the log has its hash."""
    sql = """SELECT state FROM campaigns_snapshot JOIN campaigns_entry USING (campaign_id, seq, hash)
        WHERE campaign_id = %s AND fingerprint = %s AND seq = %s AND ruling = %s"""
    rows = _run(sql, [campaign.id.hex, fingerprint, seq, ruling], campaign._state.db)
    return rows[0][0] if rows else None


@contextmanager
def held_back(campaign: Campaign) -> Iterator[None]:
    """Its new rows go together at the end, or just before any other statement, which so never misses them."""

    def first_send(execute: Callable[..., Any], sql: str, *more: Any) -> Any:
        if not sql.startswith((_RECEIPTS, _tokens())):  # Any action may run these, and neither needs them.
            _send(campaign)
        return execute(sql, *more)

    with connections[DEFAULT_DB_ALIAS].execute_wrapper(first_send):
        yield
    _send(campaign)


def insert(campaign: Campaign, model: type[models.Model], rows: Sequence[dict[str, Any]]) -> None:
    """Within `held_back`. Each row of a model has the same columns."""
    if rows:
        (held := campaign.writing.rows.setdefault(model, [])).extend(rows)
        if len(held) >= MOST_HELD:
            _send(campaign)


def update(campaign: Campaign, **changes: Any) -> None:
    """Within `held_back`."""
    vars(campaign).update(changes)
    campaign.writing.columns |= changes


def _send(campaign: Campaign) -> None:
    writing = campaign.writing
    tables, changes, writing.rows, writing.columns = writing.rows, writing.columns, {}, {}
    for model, rows in tables.items():
        names, marks = ", ".join(f'"{name}"' for name in rows[0]), _marks(rows[0])
        for start in range(0, len(rows), 500):
            some = rows[start : start + 500]
            values = [value for row in some for value in _prepared(model, row)]
            sql = f"INSERT INTO {model._meta.db_table} ({names}) VALUES {', '.join([marks] * len(some))}"
            _run(sql, values)
    if changes:
        settings = ", ".join(f'"{name}" = %s' for name in changes)
        values = [*_prepared(Campaign, changes), campaign.id.hex]
        _run(f"UPDATE campaigns_campaign SET {settings} WHERE id = %s", values)


def _run(sql: str, values: Sequence[Any], database: str | None = None) -> list[Any]:
    with connections[database or DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall()) if sql.startswith("SELECT") else []


def _marks(values: Collection[Any]) -> str:
    return f"({', '.join(['%s'] * len(values))})"


def _prepared(model: type[models.Model], row: dict[str, Any]) -> list[Any]:
    fields, connection = _fields(model), connections[DEFAULT_DB_ALIAS]
    return [
        value
        if value is None or type(value) in (str, int, bool)
        else fields[name].get_db_prep_save(value, connection)
        for name, value in row.items()
    ]


def _instance(model: type[M], row: Sequence[Any]) -> M:
    values, connection = list(row[: len(_fields(model))]), connections[DEFAULT_DB_ALIAS]
    for index, column, convert in _converters(model):
        values[index] = convert(values[index], column, connection)
    return model.from_db(DEFAULT_DB_ALIAS, (), values)


@cache
def _converters(model: Any) -> list[tuple[int, Any, Callable[..., Any]]]:
    """psycopg gives each value its type itself."""
    connection, columns = connections[DEFAULT_DB_ALIAS], (each.cached_col for each in _fields(model).values())
    typed = enumerate(columns) if connection.vendor == "sqlite" else ()
    return [
        (index, each, convert) for index, each in typed for convert in connection.ops.get_db_converters(each)
    ]


@cache
def _fields(model: Any) -> dict[str, Any]:
    return {field.column: field for field in model._meta.concrete_fields}


@cache
def _columns(model: Any) -> str:
    return ", ".join(f'{model._meta.db_table}."{column}"' for column in _fields(model))
