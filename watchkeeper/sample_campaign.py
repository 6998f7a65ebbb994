"""What `serve --sample` sets up and prints."""

from django.db import connection, transaction
from pydantic_core import to_json
from rich.console import Console
from rich.table import Table

from campaigns import credentials, log
from campaigns.models import Campaign
from rules import registry
from rules.engine.desk.founding import NewCampaign


def show(console: Console, address: str) -> None:
    """Create the first ruleset's sample if there is no campaign yet, and print the oldest one's seats."""
    with transaction.atomic():
        campaign = Campaign.objects.order_by("created_at").first()
        if fresh := campaign is None:
            ruleset = next(iter(registry.installed().values()))
            campaign = log.create(NewCampaign.model_validate_json(to_json(ruleset.sample_campaign())))
        assert campaign is not None
        table = Table("Seat", "Join code", *(["Token"] if fresh else []), box=None, pad_edge=False)
        for seat in campaign.seats.order_by("id"):
            table.add_row(
                seat.name, credentials.join_code(seat), *([credentials.new_token(seat)] if fresh else [])
            )
    connection.close()
    console.print(f"{campaign.name}: {address}/api/v1/campaigns/{campaign.id}/state\n")
    console.print(table)
    console.print(f"\nTake a seat in a browser at {address}/join/CODE")
    console.print("Send a token as 'Authorization: Bearer TOKEN'. A join code gives a new one at any time:")
    console.print(f"""  curl {address}/api/v1/join -d '{{"code": "JOIN CODE"}}'\n""")
