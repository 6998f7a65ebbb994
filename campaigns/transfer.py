"""Copies every campaign from one database to another, and checks what it finds there."""

from datetime import timedelta
from hashlib import sha256
from itertools import islice
from typing import Any

from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connections, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from campaigns import entries, triggers
from campaigns.corrections import Corrections
from campaigns.models import Campaign, Entry, HandIn, Picture, Receipt, Seat, Snapshot, Token, WorkbookDraft
from rules import registry
from rules.engine.log.chain import BrokenChain, public_key_of
from rules.engine.log.replay import replay

# Each after those that it refers to.
KEPT: tuple[Any, ...] = (Campaign, Seat, Token, Entry, Receipt, HandIn, Picture, WorkbookDraft)


def copy(source: str, target: str) -> None:
    """From one moment of the source, without holding up play there. All of it arrives, or none.

    The target's tables are made as the source's are, which may be as an earlier release left them.
    """
    reading = connections[source]
    loader = MigrationLoader(reading)
    last = max(loader.applied_migrations)
    if last not in MigrationLoader(connections[target]).applied_migrations:
        call_command("migrate", *last, database=target, verbosity=0)
    theirs = {model.__name__: model for model in loader.project_state(last).apps.get_models()}
    tables = [theirs[model.__name__] for model in KEPT if model.__name__ in theirs]
    reading.ensure_connection()
    reading.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]  # SQLite: take no write lock.
    with transaction.atomic(source), transaction.atomic(target):
        if reading.vendor == "postgresql":
            reading.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        for model in tables:
            rows = model._base_manager.using(source).iterator()
            while batch := list(islice(rows, 2000)):
                model._base_manager.using(target).bulk_create(batch)
        for statement in connections[target].ops.sequence_reset_sql(no_style(), tables):
            connections[target].cursor().execute(statement)


def replace(source: str, target: str) -> None:
    """For PostgreSQL. The only thing that ever removes history."""
    tables = ", ".join(model._meta.db_table for model in (*KEPT, Snapshot))
    with transaction.atomic(target), connections[target].cursor() as cursor:
        for table in triggers.HISTORY:
            cursor.execute(f"DROP TRIGGER append_only ON {table}")
        cursor.execute(f"TRUNCATE {tables}")
        triggers.install(target)
        copy(source, target)


def mark_restored(using: str) -> None:
    """Makes each campaign there later than the one that it was copied from, whatever this clock says."""
    for campaign in (campaigns := Campaign.objects.using(using)).all():
        earlier = max(campaign.recorded_at, campaign.restored_at or campaign.recorded_at)
        at = max(timezone.now(), earlier + timedelta(microseconds=1))
        campaigns.filter(pk=campaign.pk).update(restored_at=at, restored_seq=campaign.seq, unsettled=True)
    HandIn.objects.using(using).filter(request="", waiting=False).delete()  # No phone has been heard from.


def fault_in(campaign: Campaign) -> str | None:
    """Why the campaign could not be played on, if so."""
    if campaign.ruleset_name not in registry.installed():
        return f"its ruleset, {campaign.ruleset_name}, is not installed here."
    try:
        overlay = Corrections(campaign, campaign.seq, campaign.seq).overlay(0)
        state = replay(campaign.ruleset, entries.rows(campaign, 1, campaign.seq), overlay=overlay)
        created = entries.first_event(campaign)
        keys = (
            sha256(bytes.fromhex(campaign.dice_seed)).hexdigest(),
            public_key_of(bytes.fromhex(campaign.signing_key)),
        )
    except BrokenChain as error:
        return str(error)
    except (LookupError, ValueError):
        return "its log cannot be read."
    if (state.seq, state.hash) != (campaign.seq, campaign.hash):
        return f"its log breaks off at entry {state.seq}."
    if not campaign.signature and keys != (created.seed_hash, created.public_key):
        return "its dice seed or signing key is not the one that its log began with."
    return None
