"""What a ruling asks to have changed, and whether this umpire may ask it."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue

from rules.engine.campaign import DeskAction, Log, is_correctable
from rules.engine.corrections.history import Played, as_public, find, unknown
from rules.engine.log.codec import codec_for
from rules.engine.log.records import Input
from rules.engine.play.submissions import data_of, require_faces
from rules.malformed import Malformed
from rules.prose import quoted
from rules.refusals import Forbidden, Refused
from rules.ruleset import Action
from rules.seats import Seat
from rules.values import ActionId, AnyFaces, Faces, Id, Strict, Tag

MOST_TARGETS = 200
Actions = Annotated[tuple[ActionId, ...], Field(max_length=MOST_TARGETS)]


class Adjustment(Strict):
    type: Tag
    data: dict[str, JsonValue] = {}


class Insertion(Adjustment):
    before: ActionId = Field(description="The action that it should have come just before.")
    on_behalf_of: Id | None = None
    dice: Faces = ()


class Orders(Strict):
    void: Actions = ()
    amend: Annotated[dict[ActionId, dict[str, JsonValue]], Field(max_length=MOST_TARGETS)] = Field(
        {}, description="Each action's new `data`: all of it, or only the fields that change."
    )
    dice: Annotated[dict[ActionId, AnyFaces], Field(max_length=MOST_TARGETS)] = Field(
        {}, description="The real dice that each action should have had."
    )
    reroll: Actions = Field((), description="These get new dice: now or, if voided too, when asked again.")
    insert: Annotated[tuple[Insertion, ...], Field(max_length=50)] = Field(
        (), description="Forgotten actions."
    )
    adjust: Annotated[tuple[Adjustment, ...], Field(max_length=50)] = Field(
        (), description="Values to set from now on, from the ruleset's `adjustments`."
    )
    overturn: ActionId | None = Field(None, description="An earlier ruling or take-back to undo.")
    later_actions: Literal["recalculate", "keep"] = "recalculate"
    keep: Actions = Field((), description="Exceptions to `later_actions`.")
    recalculate: Actions = Field((), description="Exceptions to `later_actions`.")

    @property
    def targets(self) -> list[str]:
        return list(dict.fromkeys((*self.void, *self.amend, *self.dice, *self.reroll)))

    @property
    def reach_back(self) -> bool:
        return bool(self.targets or self.insert or self.overturn)

    def recalculates(self, action: str) -> bool:
        return action in self.recalculate or (self.later_actions == "recalculate" and action not in self.keep)

    def contradictions(self) -> Iterator[str]:
        for one, other in (("void", "amend"), ("void", "dice"), ("reroll", "dice"), ("keep", "recalculate")):
            for action in getattr(self, one):
                if action in getattr(self, other):
                    yield f"'{action}' is in both {one} and {other}."


def named_actions(log: Log, orders: Orders, seat: Seat) -> dict[str, Played]:
    """Every action that the orders name. Each is one that this seat may see and rule on."""
    if contradictions := list(orders.contradictions()):
        raise Refused("contradiction", None, " ".join(contradictions))
    others = (*orders.keep, *orders.recalculate, *(each.before for each in orders.insert), orders.overturn)
    named = {}
    for action in dict.fromkeys(filter(None, (*orders.targets, *others))):
        named[action] = find(log, action)
        if not seat.sees(named[action].head.audience):
            if head := as_public(log, named[action]):
                raise Forbidden(
                    f"{quoted(head.text)} was the other side's secret, so it is for an umpire with no side."
                )
            raise unknown(action)
    for action in orders.targets:
        _require_correctable(log, named[action], orders, seat)
    if any(named[each.before].place.first == 1 for each in orders.insert):
        raise Refused("not_correctable", None, "insert: nothing can come before the set-up.")
    return named


def _require_correctable(log: Log, played: Played, orders: Orders, seat: Seat) -> None:
    which = quoted(played.head.text)
    if not played.now.events:
        raise Refused("already_voided", None, f"{which} is already voided.")
    asked = played.head.input
    kind = codec_for(log.ruleset).actions[asked.type] if asked else None
    if kind is None or not is_correctable(kind):
        how = (
            "a ruling can overturn it"
            if asked and asked.type in ("issue_ruling", "take_back")
            else "it stays as it is"
        )
        raise Refused("not_correctable", None, f"{which} belongs to the clock or the record: {how}.")
    require_neutral_for_desk(log, played, seat)
    if played.id in orders.reroll and not any(event.dice or event.draws for event in played.now.events):
        raise Refused("nothing_rolled", None, f"reroll: {which} rolled nothing.")


def require_neutral_for_desk(log: Log, played: Played, seat: Seat) -> None:
    """What came of an action of the desk, or what undoing it would show, may be a secret."""
    asked = played.head.input
    if (
        asked
        and issubclass(codec_for(log.ruleset).actions[asked.type], DeskAction)
        and not seat.neutral_umpire
    ):
        raise Refused(
            "not_correctable", None, "What was done at the desk is for an umpire with no side to put right."
        )


def read_requests(log: Log, orders: Orders, named: Mapping[str, Played]) -> dict[str, Action[Any]]:
    """By their place in the orders. All are read before a die is rolled, so that no fault depends on one."""
    asked = {}
    for kind, additions in (("insert", orders.insert), ("adjust", orders.adjust)):
        for number, addition in enumerate(additions):
            asked[f"{kind}.{number}"] = _read_addition(log, addition, f"{kind}.{number}")
    for key in orders.targets:
        if was := named[key].head.input:
            asked[f"amend.{key}"] = _read_amendment(log, was, orders.amend.get(key), f"amend.{key}")
            require_faces(type(asked[f"amend.{key}"]), orders.dice.get(key, ()), f"dice.{key}")
    return asked


def _read_addition(log: Log, asked: Adjustment, within: str) -> Action[Any]:
    kind = codec_for(log.ruleset).actions.get(asked.type)
    inserted = isinstance(asked, Insertion)
    if (
        kind is None
        or kind.of_campaign
        or kind.final
        or not (kind.sendable() if inserted else kind.adjustment)
    ):
        what = "an action that a ruling can insert" if inserted else "one of the ruleset's adjustments"
        raise Malformed.at(f"{within}.type", f"'{asked.type}' is not {what}")
    return codec_for(log.ruleset).read_request(asked.type, asked.data, f"{within}.data")


def _read_amendment(log: Log, was: Input, data: dict[str, JsonValue] | None, within: str) -> Action[Any]:
    codec = codec_for(log.ruleset)
    action = codec.read_input(was)
    if data is None:
        return action
    if not all(name in data for name, field in action.sent_fields().items() if field.is_required()):
        data = data_of(action) | data
    if action.of_campaign and was.data.get("private"):  # Leaving that out never publishes it.
        data = {"private": True, **data}
    return codec.read_request(was.type, data, within)
