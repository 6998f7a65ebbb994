"""Which bells are due. The deadline lives in the database, so a flushed broker loses nothing."""

from uuid import UUID

from django.utils import timezone

from campaigns.models import Campaign, Sweep


def sweep() -> list[tuple[UUID, int]]:
    """The campaigns whose hour has run out, each with that hour."""
    now = timezone.now()
    Sweep.objects.bulk_create(
        [Sweep(pk=1, at=now)], update_conflicts=True, unique_fields=["id"], update_fields=["at"]
    )
    return list(
        Campaign.objects.filter(next_bell_at__lte=now).order_by("next_bell_at").values_list("id", "hour")
    )


def seconds_since_sweep() -> float | None:
    last = Sweep.objects.values_list("at", flat=True).first()
    return max(0, (timezone.now() - last).total_seconds()) if last else None
