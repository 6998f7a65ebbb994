"""The few statements that most requests run, as plain SQL over the models' own columns.

The ORM takes several times longer to build one of these than the database takes to run it.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models

from campaigns.models import Campaign, Seat
from rules.engine.log.replay import Row

M = TypeVar("M", bound=models.Model)


def seat_by_token(digest: str) -> Seat | None:
    rows = _run(
        f"""SELECT {_columns(Seat)}, {_columns(Campaign)} FROM campaigns_token
            JOIN campaigns_seat ON campaigns_seat.id = seat_id
            JOIN campaigns_campaign ON campaigns_campaign.id = campaign_id WHERE digest = %s""",
        [digest],
    )
    if not rows:
        return None
    seat = _instance(Seat, rows[0])
    seat.campaign, seat.token_digest = _instance(Campaign, rows[0][len(_fields(Seat)) :]), digest
    return seat


def locked_campaign(key: UUID) -> Campaign:
    # SQLite has no row locks, but there every transaction begins by taking the write lock.
    lock = "FOR NO KEY UPDATE" if connections[DEFAULT_DB_ALIAS].vendor == "postgresql" else ""
    (row,) = _run(f"SELECT {_columns(Campaign)} FROM campaigns_campaign WHERE id = %s {lock}", [key.hex])
    return _instance(Campaign, row)


def receipt_of(campaign: UUID, action: UUID) -> tuple[int, str, str] | None:
    """Its seat, request and body."""
    sql = "SELECT seat_id, request, body FROM campaigns_receipt WHERE campaign_id = %s AND action = %s"
    return next(iter(_run(sql, [campaign.hex, action.hex])), None)


def entries(campaign: Campaign, condition: str, *values: Any) -> list[Row]:
    """From the database that the campaign was read from, which may be a backup's."""
    sql = f"SELECT seq, audience, body, hash FROM campaigns_entry WHERE campaign_id = %s AND {condition}"
    return _run(sql, [campaign.id.hex, *values], campaign._state.db)


def last_action_of(campaign: Campaign, seat: str) -> str | None:
    sql = "SELECT action FROM campaigns_entry WHERE campaign_id = %s AND seat = %s AND seq <= %s"
    rows = _run(f"{sql} ORDER BY seq DESC LIMIT 1", [campaign.id.hex, seat, campaign.seq], campaign._state.db)
    return rows[0][0] if rows else None


def insert(model: type[models.Model], rows: Sequence[dict[str, Any]]) -> None:
    """Each row has the same columns."""
    names, marks = ", ".join(f'"{name}"' for name in rows[0]), f"({', '.join(['%s'] * len(rows[0]))})"
    for start in range(0, len(rows), 500):
        some = rows[start : start + 500]
        values = [value for row in some for value in _prepared(model, row)]
        _run(f"INSERT INTO {model._meta.db_table} ({names}) VALUES {', '.join([marks] * len(some))}", values)


def update(campaign: Campaign, **changes: Any) -> None:
    vars(campaign).update(changes)
    settings = ", ".join(f'"{name}" = %s' for name in changes)
    _run(
        f"UPDATE campaigns_campaign SET {settings} WHERE id = %s",
        [*_prepared(Campaign, changes), campaign.id.hex],
    )


def _run(sql: str, values: Sequence[Any], database: str | None = None) -> list[Any]:
    with connections[database or DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall()) if sql.startswith("SELECT") else []


def _prepared(model: type[models.Model], row: dict[str, Any]) -> list[Any]:
    fields, connection = _fields(model), connections[DEFAULT_DB_ALIAS]
    return [
        value if type(value) in (str, int) else fields[name].get_db_prep_save(value, connection)
        for name, value in row.items()
    ]


def _instance(model: type[M], row: Sequence[Any]) -> M:
    connection, values = connections[DEFAULT_DB_ALIAS], []
    for field, value in zip(_fields(model).values(), row, strict=False):
        for convert in (
            connection.ops.get_db_converters(field.cached_col) if connection.vendor == "sqlite" else ()
        ):
            value = convert(value, field.cached_col, connection)
        values.append(value)
    return model.from_db(DEFAULT_DB_ALIAS, (), values)


@cache
def _fields(model: Any) -> dict[str, Any]:
    return {field.column: field for field in model._meta.concrete_fields}


@cache
def _columns(model: Any) -> str:
    return ", ".join(f'{model._meta.db_table}."{column}"' for column in _fields(model))
