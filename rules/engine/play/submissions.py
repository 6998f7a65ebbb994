"""An action as a client sends it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import AfterValidator, AwareDatetime, Field, JsonValue

from rules.engine.log.codec import codec_for
from rules.engine.log.records import Input
from rules.malformed import Malformed
from rules.ruleset import Action, Ruleset
from rules.values import EARLIEST, LATEST, AnyFaces, Id, Prose, Strict, Tag

Instant = Annotated[AwareDatetime, Field(ge=EARLIEST, lt=LATEST), AfterValidator(lambda t: t.astimezone(UTC))]


class ActionRequest(Strict):
    id: UUID = Field(description="Chosen by the client. Sending the same action again is safe.")
    type: Tag
    data: dict[str, JsonValue] = {}
    dice: AnyFaces | None = Field(None, description="Real dice, in the order that the rule rolls them.")
    total: Annotated[int, Field(ge=1, le=600)] | None = Field(
        None, description="In place of the first roll's real dice, if the rule adds them up."
    )
    hour: Annotated[int, Field(ge=0, le=100_000_000)] | None = Field(
        None, description="The hour of the tap. A fact is logged under it; a late choice is refused."
    )
    on_behalf_of: Id | None = Field(None, description="For umpires: the seat to act for.")
    occurred_at: Instant | None = Field(None, description="The client's own time, kept as evidence.")
    tapped_between: Annotated[list[Instant], Field(min_length=2, max_length=2)] | None = Field(
        None,
        description="The earliest and latest time of the tap, by the server's clock. The server finds `hour` "
        "from the bells as they rang, and the `hour` of `data` too if that is left out.",
    )
    accepts: Annotated[list[Prose], Field(max_length=200)] | None = Field(
        None, description="The costs that the player was shown. If given, any other cost is a refusal."
    )
    if_entered: Literal["ask", "count"] | None = Field(
        None,
        description="If it looks like something that an umpire has entered for the seat and hour: refuse it "
        "with `already_entered`, or count it too. Left out, only a tap that was queued is asked about.",
    )
    asked_at: Annotated[int, Field(ge=1, le=2**53)] | None = Field(
        None,
        description="With `count`: the `seq` of that refusal's checkpoint. Anything like the tap that has "
        "been logged since is asked about again.",
    )


@dataclass(frozen=True, slots=True)
class Submission:
    id: str
    action: Action[Any]
    dice: tuple[int, ...] = ()
    on_behalf_of: str | None = None
    occurred_at: datetime | None = None
    hour: int | None = None
    total: int | None = None
    accepts: list[str] | None = None
    rolled_before: tuple[int, ...] = ()  # The faces that its seat saw before a restore lost it.

    def as_input(self) -> Input:
        return Input(
            type=self.action.tag,
            version=self.action.version,
            data=data_of(self.action),
            dice=self.dice,
            total=self.total,
            occurred_at=self.occurred_at,
            hour=self.hour,
        )


def data_of(action: Action[Any]) -> dict[str, Any]:
    """As a client would send it. Nulls are left out, unless it would then be read as another action."""
    given = partial(action.model_dump_json, exclude_defaults=True)
    return action.model_dump(mode="json", exclude_none=given() == given(exclude_none=True))


def read_submission(ruleset: Ruleset[Any], request: ActionRequest) -> Submission:
    kind = codec_for(ruleset).actions.get(request.type)
    if kind is None or not kind.sendable():
        raise Malformed.at("type", f"{ruleset.title} has no action '{request.type}'")
    action = codec_for(ruleset).read_request(request.type, request.data, "data")
    require_faces(kind, request.dice or (), "dice")
    return Submission(
        id=str(request.id),
        action=action,
        dice=request.dice or (),
        on_behalf_of=request.on_behalf_of,
        occurred_at=request.occurred_at,
        hour=request.hour,
        total=request.total,
        accepts=request.accepts,
    )


def require_faces(kind: type[Action[Any]], faces: Sequence[int], within: str) -> None:
    for number, face in enumerate(faces):
        if face > kind.most_sides:
            raise Malformed.at(
                f"{within}.{number}", f"input should be less than or equal to {kind.most_sides}"
            )
