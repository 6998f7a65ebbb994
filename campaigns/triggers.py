"""The database itself refuses to change history.

The triggers are installed after every `migrate` rather than by a migration, because SQLite silently drops
them whenever a migration rebuilds a table.
"""

from collections.abc import Iterator

from django.db import connections, transaction

# Each append-only table, and the column that is unique within a campaign.
HISTORY = {"campaigns_entry": "seq", "campaigns_receipt": "action"}
REFUSAL = "history is append-only"


def install(using: str, **_: object) -> None:
    connection = connections[using]
    statements = _postgresql if connection.vendor == "postgresql" else _sqlite
    with transaction.atomic(using), connection.cursor() as cursor:
        for table in HISTORY.keys() & connection.introspection.table_names(cursor):
            for statement in statements(table):
                cursor.execute(statement)


def _postgresql(table: str) -> Iterator[str]:
    yield f"""CREATE OR REPLACE FUNCTION refuse_rewrite() RETURNS trigger LANGUAGE plpgsql AS
              $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{REFUSAL}'; END $$"""
    yield f"""CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table}
              FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite()"""


def _sqlite(table: str) -> Iterator[str]:
    refuse, key = f"BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END", HISTORY[table]
    yield f"CREATE TRIGGER IF NOT EXISTS {table}_no_update BEFORE UPDATE ON {table} {refuse}"
    yield f"CREATE TRIGGER IF NOT EXISTS {table}_no_delete BEFORE DELETE ON {table} {refuse}"
    # INSERT OR REPLACE removes the old row without firing a delete trigger.
    yield f"""CREATE TRIGGER IF NOT EXISTS {table}_no_replace BEFORE INSERT ON {table}
              WHEN EXISTS (SELECT 1 FROM {table} WHERE campaign_id = NEW.campaign_id AND {key} = NEW.{key})
                OR EXISTS (SELECT 1 FROM {table} WHERE rowid = NEW.rowid)
              {refuse}"""
