"""What a ruling would do, as far as the umpire who asks may see."""

import hmac
from collections.abc import Sequence
from typing import Literal

from pydantic import Field, JsonValue
from pydantic_core import to_json

from rules.engine.corrections.history import Change
from rules.engine.corrections.plan import Plan
from rules.engine.corrections.shares import differences_for, instructions_for
from rules.engine.log.records import How, Record
from rules.seats import Audience, Seat
from rules.values import Frozen


class Objection(Frozen):
    code: str
    rule: str | None
    detail: str


class Affected(Frozen):
    action: str | None = Field(description="Null for one that the ruling inserts.")
    type: str
    seat: str | None
    hour: int
    effect: How | Literal["kept"] = Field(description="Kept: it would change, but the ruling leaves it.")
    text: str = Field(description="The sentence of its first event.")
    before: list[str] = Field(description="The events that go, or would if it were not kept.")
    after: list[str] = Field(description="Those that come instead.")
    refusal: Objection | None = Field(description="Why it would now be refused. It stands, flagged.")


class ChangedValue(Frozen):
    path: str
    before: JsonValue
    after: JsonValue


class Preview(Frozen):
    targets: list[Affected] = Field(
        description="The actions that the ruling itself voids, amends or inserts."
    )
    affected: list[Affected] = Field(description="The later actions that change or become illegal.")
    differences: list[ChangedValue] = Field(description="In the present state.")
    instructions: list[str] = Field(description="What to change on the table.")
    broken: list[str] = Field(description="Why the ruling would be refused.")
    doubts: list[str] = Field(description="Why it may be refused even so. If both are empty, it will not be.")
    provisional: bool = Field(
        description="The result may differ, for new dice or for secrets that this umpire cannot see."
    )
    new_dice: bool = Field(description="It needs new server dice, which are only examples here.")
    audience: str = Field(description="Who will be able to read the ruling and its reason.")
    digest: str = Field(
        description="Send it as the ruling's `preview`, to be refused if the result has changed."
    )


def preview_of(plan: Plan, audience: Audience) -> Preview:
    seat, obstacles, found = plan.history.seat, plan.obstacles, differences_for(plan, plan.history.seat)
    ordered, followed = list[Affected](), list[Affected]()
    for change in plan.changes:
        if entry := _affected(change, seat):
            by_order = change.new.basis != change.played.now.basis and (entry.seat or entry.action)
            (ordered if by_order else followed).append(entry)
    preview = Preview(
        targets=ordered,
        affected=followed,
        differences=[ChangedValue(path=".".join(d.path), before=d.before, after=d.after) for d in found],
        instructions=instructions_for(plan, seat, found),
        broken=obstacles.certain,
        doubts=obstacles.doubts(),
        provisional=obstacles.new_dice or obstacles.blind,
        new_dice=obstacles.new_dice,
        audience=audience,
        digest="",
    )
    # Keyed, because the digest is logged with the ruling and the preview may hold guessable secrets.
    digest = hmac.digest(plan.history.moment.seed, b"preview:" + to_json(preview), "sha256")
    return preview.model_copy(update={"digest": digest.hex()})


def _affected(change: Change, seat: Seat) -> Affected | None:
    played, refusal = change.played, change.refusal
    old, new = played.now.events, change.new.events if change.passed_over is None else change.passed_over
    head = (old or new)[0] if old or new else played.head
    before, after = _only_in(old, new, seat), _only_in(new, old, seat)
    if not head.input or not seat.sees(head.audience):
        return None
    if not (before or after) and (change.new.flag, change.new.basis) == (played.now.flag, played.now.basis):
        return None
    how: How = (change.new.how or "restored") if new else "voided"  # An overturn removes what was inserted.
    return Affected(
        action=None
        if change.new.how == "inserted" and change.new is not played.now and not old
        else played.id,
        type=head.input.type,
        seat=head.on_behalf_of or head.seat,
        hour=head.hour,
        effect="kept" if change.passed_over is not None else how,
        text=head.text,
        before=before,
        after=after,
        refusal=Objection(**vars(refusal)) if refusal else None,
    )


def _only_in(events: Sequence[Record], others: Sequence[Record], seat: Seat) -> list[str]:
    theirs = [(other.data, other.dice) for other in others]
    return [each.text for each in events if seat.sees(each.audience) and (each.data, each.dice) not in theirs]
