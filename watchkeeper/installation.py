"""Gets Django and its database ready for a command."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

import django
import redis
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections
from filelock import FileLock, Timeout

from campaigns import disk
from watchkeeper import data_folder
from watchkeeper.failure import Failure

MIGRATION_LOCK = 0x5741544348  # Any number, as long as every process uses the same.


def configure(data: Path | None = None, *, create: bool = True) -> None:
    if data:
        os.environ["WATCHKEEPER_DATA"] = str(data)
    os.environ["DJANGO_SETTINGS_MODULE"] = "watchkeeper.settings"
    if (url := os.environ.get("DATABASE_URL")) and not url.startswith(("postgres://", "postgresql://")):
        raise Failure("DATABASE_URL should begin with postgresql://. Leave it unset to use SQLite.")
    try:
        if url := os.environ.get("REDIS_URL"):
            redis.ConnectionPool.from_url(url)
    except ValueError:
        raise Failure(
            "REDIS_URL should look like redis://host:6379/0. Leave it unset to do without."
        ) from None
    try:
        if create:
            _prepare_data_folder()
        django.setup()
    except OSError as error:
        raise Failure(f"Cannot use the data folder {data_folder.location()}: {error.strerror}.") from None
    except (ImproperlyConfigured, ValueError) as error:
        raise Failure(f"A setting cannot be read: {error}") from None


def _prepare_data_folder() -> None:
    used, had_token = data_folder.database().exists(), data_folder.key("WATCHKEEPER_ORGANISER_TOKEN")
    data_folder.prepare()
    if not had_token and (used or os.environ.get("DATABASE_URL")):
        file = data_folder.location() / "organiser-token"
        print(
            f"There was no organiser's token, so a new one is in {file}. No earlier one works.",
            file=sys.stderr,
        )


def migrate(using: str = DEFAULT_DB_ALIAS) -> None:
    from campaigns import releases

    with plain_database_errors(using), _alone() if using == DEFAULT_DB_ALIAS else nullcontext():
        try:
            call_command("migrate", database=using, verbosity=0)
        except CommandError as error:
            raise Failure(str(error)) from None
        releases.note(using)


@contextmanager
def plain_database_errors(using: str = DEFAULT_DB_ALIAS) -> Iterator[None]:
    try:
        yield
    except (DatabaseError, connections[using].Database.Error, ImproperlyConfigured) as error:  # type: ignore[attr-defined]
        reason = str(error).strip().splitlines()[0]
        if disk.is_full(error, using):
            reason = "its disk is full. Make room there, or move to another with backup and restore."
        elif re.search("not a database|malformed", reason):
            reason += ". It is damaged: restore a backup with --replace, which puts it aside."
        raise Failure(
            f"Cannot use the database {connections[using].settings_dict['NAME']}: {reason}"
        ) from None
    finally:
        connections[using].close()


def hold_data_folder() -> AbstractContextManager[object]:
    """A laptop's folder is for one server at a time, and is never replaced under it."""
    if connection.vendor != "sqlite":
        return nullcontext()
    try:
        return FileLock(data_folder.location() / "in-use", mode=0o600).acquire(blocking=False)
    except Timeout:
        raise Failure(f"A server is using {data_folder.location()}. Stop it first.") from None


@contextmanager
def _alone() -> Iterator[None]:
    """Servers may start together. A direct connection also fails with a better reason than the pool."""
    if connection.vendor != "postgresql":
        yield
        return
    import psycopg  # Not every laptop has its C library.

    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as direct:
        direct.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        yield
