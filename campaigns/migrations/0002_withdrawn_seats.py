import json
from typing import Any

from django.db import migrations, models


def withdraw_voided_seats(apps: Any, editor: Any) -> None:
    """Release 0.1.0 left a seat working after a correction had taken it out of the game."""
    for campaign in apps.get_model("campaigns", "Campaign").objects.using(editor.connection.alias):
        if campaign.corrected_at:
            for seat in campaign.seats.exclude(name__in=standing_seats(campaign)):
                seat.withdrawn = True
                seat.save()
                seat.tokens.all().delete()


def standing_seats(campaign: Any) -> set[str]:
    """Read from the bodies themselves, since a migration must not change with the code."""
    logged: dict[int, Any] = {}
    events_of: dict[str, list[Any]] = {}
    bearing = ("campaign_created", "seat_added", "history_corrected")
    for entry in campaign.entries.filter(type__in=bearing, audience="everyone").order_by("seq"):
        logged[entry.seq] = body = json.loads(entry.body)
        events_of.setdefault(entry.action, []).append(body)
        for part in body["data"].get("replacements", ()):
            first, events = part["place"]["first"], part["events"].items()
            events_of[part["action"]] = [event or logged.get(first + int(at)) for at, event in events]
    standing = (event for events in events_of.values() for event in events if event)
    added = (event["data"]["seat"] for event in standing if event["type"] == "seat_added")
    return {seat["name"] for seat in (*logged[1]["data"]["seats"], *added)}


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0001_initial")]

    operations = [
        migrations.RemoveConstraint(model_name="seat", name="one_seat_per_name"),
        migrations.AddField(model_name="seat", name="withdrawn", field=models.BooleanField(default=False)),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(
                fields=("campaign", "name", "role", "side"), name="one_row_per_seat"
            ),
        ),
        migrations.RunPython(withdraw_voided_seats, migrations.RunPython.noop),
    ]
