"""A full replay, beside the `eventsourcing` package with the same events and the same fold."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import connection
from eventsourcing.application import Application
from eventsourcing.domain import AggregateEvent
from pydantic_core import from_json

from benchmarks.rig import Row, best_of, compared
from campaigns import entries
from campaigns.models import Campaign
from rules.engine.campaign import CampaignState
from rules.engine.log.chain import digest_of, link
from rules.engine.log.codec import codec_for
from rules.engine.log.replay import replay


@dataclass(frozen=True)
class Recorded(AggregateEvent):
    body: dict[str, Any]


def rates(campaign: Campaign) -> Iterator[Row]:
    theirs, kinds = _copied(campaign), {event.tag: event for event in codec_for(campaign.ruleset).events}

    def fold(state: Any, recorded_events: Any) -> Any:
        """As `rules.engine.log.replay`, but with no hashes to check."""
        for recorded in recorded_events:
            body = recorded.body
            event: Any = kinds[body["type"]].model_validate(body["data"])
            state = state or event.opening_state(campaign.ruleset, recorded.timestamp)
            event.evolve(state if event.of_campaign else state.game)
            for made in (*body.get("dice", ()), *body.get("draws", ())):
                state.ledger.note(made["label"])
            if "seal" in body:
                state.seals[body["seal"]] = recorded.originator_version
        return state

    def by_them() -> Any:
        return theirs.repository.get(campaign.id, projector_func=fold)

    def by_us() -> CampaignState[Any]:
        return replay(campaign.ruleset, entries.rows(campaign, 1, campaign.seq), overlay={})

    assert by_them().game == by_us().game
    ours, reference = best_of(3, by_us, by_them)
    yield compared(
        "Full replay, events a second", campaign.seq / ours, campaign.seq / reference, "at least 2.2"
    )
    theirs.close()
    yield _profile(campaign, ours)


def _profile(campaign: Campaign, whole: float) -> Row:
    rows, read = list(entries.rows(campaign, 1, campaign.seq)), codec_for(campaign.ruleset).read_fact
    parts = best_of(
        3,
        lambda: deque(entries.rows(campaign, 1, campaign.seq), 0),
        lambda: deque((link(last, seq, True, digest_of(body)) for seq, _, body, last in rows), 0),
        lambda: deque((read(row[2]) for row in rows), 0),
    )
    each = (f"{1e6 * seconds / campaign.seq:.1f}" for seconds in (*parts, whole - sum(parts)))
    return Row("Of each event's replay: fetching, hashing, parsing and the rest, µs", ", ".join(each))


def _copied(campaign: Campaign) -> Application[UUID]:
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        env = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": f"{database['NAME']}.reference"}
    else:
        names = {"DBNAME": "NAME", "HOST": "HOST", "PORT": "PORT", "USER": "USER", "PASSWORD": "PASSWORD"}
        env = {f"POSTGRES_{theirs}": str(database[ours] or "") for theirs, ours in names.items()}
        env |= {
            "PERSISTENCE_MODULE": "eventsourcing.postgres",
            "POSTGRES_PORT": env["POSTGRES_PORT"] or "5432",
        }
    application = Application[UUID](env)
    events = []
    for entry in entries.between(campaign, 1, campaign.seq):
        body = from_json(entry.body)
        del body["salt"]
        at = datetime.fromisoformat(body.pop("recorded_at"))
        events.append(
            Recorded(originator_id=campaign.id, originator_version=entry.seq, timestamp=at, body=body)
        )
    application.events.put(events)
    return application
