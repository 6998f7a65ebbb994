"""Django's `migrate`, however it is called, leaves a newer release's data alone."""

from typing import Any

from django.core.management import CommandError
from django.core.management.commands import migrate

from campaigns import releases


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        if fault := releases.too_new(options["database"]):
            raise CommandError(fault)
        super().handle(*args, **options)
