"""From an organiser's request to a campaign's first event."""

from collections.abc import Sequence
from datetime import datetime
from hashlib import sha256
from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue, RootModel, ValidationError
from pydantic_core import to_json

from rules.engine.campaign import CampaignEvent, CampaignState, Clock
from rules.engine.desk.sound_parts import faults_of_the_rest
from rules.engine.log.chain import public_key_of
from rules.engine.log.lenient import reader_of
from rules.malformed import Fault, Malformed, parse
from rules.prose import listed
from rules.ruleset import Event, G, Ruleset, Scenario
from rules.seats import Role, Seat
from rules.values import Frozen, Id, Json, Name, Strict


class ExtraSeat(Strict):
    role: Literal["umpire", "staff", "spectator"]
    side: Id | None = None


class NewCampaign(Strict):
    name: Name
    ruleset: Id
    scenario: dict[str, JsonValue]
    seats: Annotated[dict[Id, ExtraSeat], Field(max_length=100)] = Field(
        {}, description="Seats besides the ruleset's own, such as an umpire who also plays."
    )
    dice_seed: Name | None = Field(
        None, description="Makes server dice repeatable, for simulations. The first event says so."
    )


class Parent(Frozen):
    """The campaign that a fork comes from. The fork's entries from 2 to `seq` have the bodies of its own."""

    campaign: str
    name: str
    seq: int
    hash: str = Field(description="The parent's at `seq`.")
    first_digest: str = Field(description="Of the parent's entry 1, so that `hash` can be worked out again.")


class CampaignCreated(CampaignEvent):
    """Everything that a replay or a verifier needs, with every default written out."""

    tag = "campaign_created"
    log_format: Literal[1] = 1
    id: str
    name: str
    ruleset: str
    scenario: dict[str, JsonValue]
    figures: dict[str, JsonValue] = Field({}, description="The rules' own numbers in the opening position.")
    seats: tuple[Seat, ...]
    public_key: str = Field(description="The Ed25519 key that signs checkpoints, in hex.")
    seed_hash: str = Field(description="SHA-256 of the dice seed, which is published at the end.")
    seed_chosen: bool = Field(description="Whether the organiser chose the seed, and so knows the dice.")
    release: str | None = Field(
        None, description="That of Watchkeeper whose rules decide it, until another's do."
    )
    forked_from: Parent | None = None

    def opening_state(self, ruleset: Ruleset[G], at: datetime) -> CampaignState[G]:
        scenario = reader_of(ruleset.scenario_type)(to_json(self.scenario))
        state = CampaignState(
            id=self.id,
            name=self.name,
            game=ruleset.initial(scenario, **self.figures),
            clock=Clock(scenario.hour_seconds),
            recorded_at=at,
            release=self.release,
            inherited=self.forked_from.seq if self.forked_from else 0,
        )
        for seat in self.seats:
            state.admit(seat)
        return state

    def fits(self, ruleset: Ruleset[Any]) -> bool:
        """Whether today's rules would take its scenario. If not, their `check` may be too strict."""
        try:
            ruleset.scenario_type.model_validate_json(to_json(self.scenario))
        except ValidationError:
            return False
        return True

    def describe(self, state: CampaignState[Any]) -> str:
        remark = ", with dice from a seed that the organiser chose" if self.seed_chosen else ""
        if parent := self.forked_from:
            remark = f", as a fork of {parent.name} at its entry {parent.seq}"
        return f"The campaign {self.name} is set up{remark}."


def first_event(
    ruleset: Ruleset[Any], request: NewCampaign, campaign: str, seed: bytes, signing_key: bytes, release: str
) -> CampaignCreated:
    scenario, _ = ruleset.sealed_opening(read_scenario(ruleset.scenario_type, request.scenario))
    own = {seat.name: seat for seat in ruleset.seats(ruleset.opening(scenario))}
    sides = sorted({seat.side for seat in own.values() if seat.side})
    faults = []
    for name, extra in request.seats.items():
        if name in own:
            faults.append(Fault(field=f"seats.{name}", message="the ruleset already has this seat"))
        if extra.side not in sides and (extra.side or extra.role == "staff"):
            faults.append(Fault(field=f"seats.{name}.side", message=f"should be {listed(sides, 'or')}"))
    if faults:
        raise Malformed(faults)
    extras = (
        Seat(name=name, role=Role(extra.role), side=extra.side) for name, extra in request.seats.items()
    )
    return CampaignCreated(
        id=campaign,
        name=request.name,
        ruleset=ruleset.name,
        scenario=scenario.model_dump(mode="json"),
        figures=dict(ruleset.figures),
        seats=(*own.values(), *extras),
        public_key=public_key_of(signing_key),
        seed_hash=sha256(seed).hexdigest(),
        seed_chosen=request.dice_seed is not None,
        release=release,
    )


def secret_events(ruleset: Ruleset[Any], request: NewCampaign) -> Sequence[Event[Any]]:
    """Those that follow the first, with what it leaves out."""
    return ruleset.sealed_opening(read_scenario(ruleset.scenario_type, request.scenario))[1]


def read_scenario(kind: type[Scenario], sent: Json) -> Scenario:
    try:
        return parse(kind, to_json(sent), within="scenario")
    except Malformed as malformed:
        if malformed.untold:
            raise
        faulty = [fault.field.removeprefix("scenario.") for fault in malformed.faults]
        rest = [*kind.faults_among_sound_parts(sent)] or faults_of_the_rest(kind, sent, faulty)
        more = (Fault(field=f"scenario.{at}", message=why) for at, why in rest)
        named = (fault.named(sent, "scenario") for fault in more)
        raise Malformed(list(dict.fromkeys([*malformed.faults, *named]))) from None


def campaign_in(file: bytes) -> dict[str, Any]:
    """The file holds a new campaign, or a bare scenario, or a ruleset's description with its sample."""
    found: dict[str, Any] = parse(RootModel[dict[str, JsonValue]], file, within="scenario").root
    whole = (each for each in (found, found.get("sample")) if isinstance(each, dict))
    return next((each for each in whole if isinstance(each.get("scenario"), dict)), {"scenario": found})


def scenario_in(file: bytes) -> tuple[str | None, dict[str, Any]]:
    """The ruleset, if the file names one, and its scenario."""
    found = campaign_in(file)
    return str(found["ruleset"]) if "ruleset" in found else None, found["scenario"]
