"""Storage only. The rules live in `rules`, and `campaigns.log` is the one writer of history."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from uuid import UUID, uuid4

from django.db import models
from django.utils import timezone

from rules import registry, seats
from rules.engine.campaign import CampaignState
from rules.engine.log.chain import Checkpoint, sign
from rules.engine.play.views import StandIn
from rules.ruleset import Ruleset

Stored = tuple[int, str, str]  # A receipt's seat, request and body.


@dataclass
class Writing:
    """What the transaction that has locked a campaign holds in memory."""

    state: CampaignState[Any] | None = None
    receipts: dict[UUID, Stored | None] = field(default_factory=dict)  # Made, or looked for.
    rows: dict[type[models.Model], list[dict[str, Any]]] = field(default_factory=dict)  # Not yet sent,
    columns: dict[str, Any] = field(default_factory=dict)  # nor these of its own row.


class Campaign(models.Model):
    """The row that writers lock, the two secrets kept outside the log, and a summary of the log's head."""

    id = models.UUIDField(primary_key=True)
    name = models.TextField()
    ruleset_name = models.TextField()
    created_at = models.DateTimeField()
    dice_seed = models.CharField(max_length=64)
    signing_key = models.CharField(max_length=64)
    # Of its last checkpoint, if it was played elsewhere. The key here is then only for its seats.
    signature = models.TextField(blank=True, default="")

    seq = models.BigIntegerField(default=0)
    hash = models.CharField(max_length=64)
    hour = models.IntegerField(default=0)
    recorded_at = models.DateTimeField()
    next_bell_at = models.DateTimeField(null=True, db_index=True)
    paused_with = models.FloatField(null=True)  # Seconds left of the hour.
    next_duty_at = models.DateTimeField(null=True, db_index=True)  # Of a courier or the schedule.
    ended = models.BooleanField(default=False)
    corrected_at = models.BigIntegerField(default=0)  # The last entry that changed the past.
    last_action = models.UUIDField(null=True)  # The last that a seat was told is accepted,
    last_seat = models.TextField(blank=True, default="")  # and that seat.

    restored_at = models.DateTimeField(null=True)  # Of two copies of a campaign, the later is the live one.
    restored_seq = models.BigIntegerField(default=0)  # Where that backup ended.
    unsettled = models.BooleanField(default=False)  # Since then, no umpire has recovered or played on.

    def __str__(self) -> str:
        return self.name

    @property
    def ruleset(self) -> Ruleset[Any]:
        return registry.named(self.ruleset_name)

    @cached_property
    def writing(self) -> Writing:
        return Writing()

    def checkpoint(self, seq: int, chain_hash: str) -> Checkpoint:
        if self.signature:
            return Checkpoint(campaign=str(self.id), seq=self.seq, hash=self.hash, signature=self.signature)
        return sign(bytes.fromhex(self.signing_key), str(self.id), seq, chain_hash)


class Entry(models.Model):
    """One event. The columns after `hash` repeat parts of the body, so that they can be searched."""

    pk = models.CompositePrimaryKey("campaign_id", "seq")
    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="entries", db_index=False)
    seq = models.BigIntegerField()
    audience = models.TextField()
    body = models.TextField()  # Not jsonb, which would rewrite the hashed bytes.
    hash = models.CharField(max_length=64)
    action = models.TextField()
    type = models.TextField()
    seat = models.TextField(blank=True)
    recorded_at = models.DateTimeField()
    reaches_back_to = models.BigIntegerField(null=True)  # On the last entry of a correction.

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "action"], name="entry_by_action"),
            models.Index(fields=["campaign", "recorded_at", "seq"], name="entry_by_time"),
            models.Index(fields=["campaign", "type", "seq"], name="entry_by_type"),
            models.Index(fields=["campaign", "seat", "seq"], name="entry_by_seat"),
        ]

    def __str__(self) -> str:
        return f"entry {self.seq}"


class Receipt(models.Model):
    """The answer that a seat got, kept so that the same action always gets the same answer."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="receipts", db_index=False)
    action = models.UUIDField()
    seat = models.ForeignKey("Seat", models.PROTECT, related_name="+", db_index=False)
    accepted = models.BooleanField()
    request = models.TextField()
    body = models.TextField()
    recorded_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "action"], name="one_receipt_per_action")]
        indexes = [
            models.Index(fields=["campaign", "id"], name="refusals", condition=models.Q(accepted=False))
        ]

    def __str__(self) -> str:
        return f"receipt {self.action}"


class HandIn(models.Model):
    """What a phone brought back after a restore: an action with its proof, or how far it had read."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="hand_ins", db_index=False)
    key = models.TextField()  # The action's ID, or else `seat:NAME`.
    seat = models.TextField()  # By name, since the restore may have lost the seat too.
    request = models.TextField(blank=True)
    sealed = models.TextField()  # The proof or the stamp.
    waiting = models.BooleanField()
    recovered_at = models.BigIntegerField(null=True)  # The action's first entry now.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="handed_in_once")]

    def __str__(self) -> str:
        return f"hand-in {self.key}"


class SeatsInPlay(models.Manager["Seat"]):
    def get_queryset(self) -> models.QuerySet["Seat"]:
        return super().get_queryset().filter(withdrawn=False)


class Seat(models.Model):
    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="seats", db_index=False)
    name = models.TextField()
    role = models.TextField()
    side = models.TextField(blank=True)
    issue = models.IntegerField(default=0)  # Goes into the join code, so that a new one can be made.
    code_digest = models.CharField(max_length=64, unique=True)
    withdrawn = models.BooleanField(default=False)  # By a correction. The row stays for its receipts.

    objects = SeatsInPlay()
    ever = models.Manager["Seat"]()

    token_digest = ""  # Of the token by which this request found the seat.
    stood_in_for = False  # In this request, by an umpire with a side.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "name", "role", "side"], name="one_row_per_seat")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def at_table(self) -> seats.Seat:
        """The seat as the rules know it."""
        kind = StandIn if self.stood_in_for else seats.Seat
        return kind(name=self.name, role=seats.Role(self.role), side=self.side or None)


class Token(models.Model):
    digest = models.CharField(max_length=64, primary_key=True)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="tokens")

    def __str__(self) -> str:
        return f"a token of {self.seat}"


class Snapshot(models.Model):
    """The state at one entry. Deleting snapshots changes no answer."""

    pk = models.CompositePrimaryKey("campaign_id", "fingerprint", "seq", "ruling")
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="snapshots", db_index=False)
    fingerprint = models.CharField(max_length=64)
    seq = models.BigIntegerField()
    ruling = models.BigIntegerField()  # The last later correction that is folded in, or 0.
    hash = models.CharField(max_length=64)
    state = models.TextField()

    def __str__(self) -> str:
        return f"snapshot at {self.seq}"


class Sweep(models.Model):
    """A single row: when a worker last looked for due bells."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"sweep at {self.at}"


class Release(models.Model):
    """Each release that has served this database."""

    version = models.TextField(primary_key=True)

    def __str__(self) -> str:
        return self.version


class Picture(models.Model):
    """A map's. The log names it by its hash, and it never changes."""

    hash = models.CharField(max_length=64, primary_key=True)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.hash


class WorkbookDraft(models.Model):
    """A campaign that is being written in the builder."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    ruleset_name = models.TextField()
    sheets = models.TextField()  # As JSON. Not jsonb, which would sort the columns.
    revision = models.UUIDField(default=uuid4)  # Each save names the one that it follows.
    saved_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"draft {self.id}"
