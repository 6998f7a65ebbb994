"""Which bells, couriers and sittings are due. That is in the database, so no broker can lose it."""

from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from campaigns.models import Campaign, Sweep
from rules import registry
from rules.engine.desk.clock import SET_BACK


def sweep() -> list[tuple[UUID, int]]:
    """The campaigns with something due, or whose last entry is in the future, each with its hour."""
    now = timezone.now()
    Sweep.objects.bulk_create(
        [Sweep(pk=1, at=now)], update_conflicts=True, unique_fields=["id"], update_fields=["at"]
    )
    due = Q(next_bell_at__lte=now) | Q(next_bell_at__isnull=False, recorded_at__gt=now + SET_BACK)
    due |= Q(next_duty_at__lte=now, unsettled=False)
    playable = Campaign.objects.filter(ruleset_name__in=registry.installed())
    return list(playable.filter(due).order_by("next_bell_at").values_list("id", "hour"))


def seconds_since_sweep() -> float | None:
    last = Sweep.objects.values_list("at", flat=True).first()
    return max(0, (timezone.now() - last).total_seconds()) if last else None
