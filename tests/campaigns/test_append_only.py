import pytest
from django.core.management import call_command
from django.db import DatabaseError, models

from campaigns.models import Entry, Receipt

TABLES = ("campaigns_entry", "campaigns_receipt")


def rewrites(vendor):
    for table in TABLES:
        yield f"UPDATE {table} SET body = '{{}}'"
        yield f"DELETE FROM {table}"  # Also SQLite's way to truncate.
        if vendor == "postgresql":
            yield f"TRUNCATE {table}"
            yield "TRUNCATE campaigns_campaign CASCADE"
        else:
            yield f"INSERT OR REPLACE INTO {table} SELECT * FROM {table}"


def assert_append_only(database):
    for statement in rewrites(database.vendor):
        with pytest.raises(DatabaseError, match="append-only"), database.cursor() as cursor:
            cursor.execute(statement)


def test_the_database_refuses_to_change_history(database, campaign):
    before = campaign.start().events()
    assert_append_only(database)
    assert campaign.events() == before


def test_it_still_does_after_a_migration_that_rebuilds_the_tables(database, campaign):
    before = campaign.start().events()
    with database.schema_editor() as editor:
        for model in (Entry, Receipt):
            body, looser = model._meta.get_field("body"), models.TextField(null=True)
            looser.set_attributes_from_name("body")
            looser.model = model
            editor.alter_field(model, body, looser)
            editor.alter_field(model, looser, body)
    call_command("migrate", verbosity=0)
    assert_append_only(database)
    assert campaign.events() == before
