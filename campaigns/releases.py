"""An older release must not run on what a newer one has stored: it may not know its tables or events."""

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.migrations.loader import MigrationLoader
from packaging.version import Version

from campaigns.models import Release
from rules.registry import RELEASE


def has_served(using: str) -> bool:
    return Release._meta.db_table in connections[using].introspection.table_names()


def too_new(using: str = DEFAULT_DB_ALIAS) -> str | None:
    """The reason, if this release must leave the database alone."""
    connection = connections[using]
    if not has_served(using):
        return None
    newest = max(Release.objects.using(using).values_list("version", flat=True), key=Version, default=RELEASE)
    loader = MigrationLoader(connection)
    if Version(newest) > Version(RELEASE) or loader.applied_migrations.keys() - loader.disk_migrations.keys():
        which = f" ({newest})" if newest != RELEASE else ""
        return f"This data is from a newer release{which}. Upgrade Watchkeeper {RELEASE} to open it."
    return None


def note(using: str = DEFAULT_DB_ALIAS) -> None:
    Release.objects.using(using).get_or_create(version=RELEASE)
