"""Pressing the organiser's buttons, and playing cards."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints

from rules.days import require_hour
from rules.dice import Dice
from rules.homebrew.book.cast import Value
from rules.homebrew.book.parts import Asked, Button, Card
from rules.homebrew.changes import Addressed, NothingChanged, path_of
from rules.homebrew.language.kinds import CAMPAIGN, THINGS, Unworkable, as_typed, number_of
from rules.homebrew.language.world import Place, World
from rules.homebrew.periods import require_settled
from rules.homebrew.running import Run
from rules.homebrew.state import State, commands
from rules.prose import listed
from rules.refusals import Forbidden, Refused, look_up
from rules.ruleset import Action, Event, Events
from rules.seats import EVERYONE, PLAYERS, Role, Seat
from rules.sheets import slug
from rules.values import ID_PATTERN, LINE_PATTERN, MOST_SIDES, Hour, Id

MOST_EXAMPLES = 200
Typed = Annotated[str, StringConstraints(max_length=200, pattern=LINE_PATTERN)]
Subject = Annotated[
    str, StringConstraints(max_length=110, pattern=ID_PATTERN)
]  # A link's has two areas' in it.


class ButtonPressed(Addressed):
    tag = "button_pressed"
    button: str
    about: str = Field(description="Its subject, as a path into the view.")
    once: str | None = Field(description="What it uses up, if it can be pressed only once in a while.")
    during: int
    sentence: str

    def evolve(self, state: State) -> None:
        if self.once:
            state.pressed[self.once] = self.during

    def subjects(self) -> tuple[str, ...]:
        return (self.about,)

    def describe(self, state: State) -> str:
        return self.sentence


class CardPlayed(Event[State]):
    tag = "card_played"
    side: str
    card: str
    name: str

    def subjects(self) -> tuple[str, ...]:
        return (f"sides.{self.side}",)

    def describe(self, state: State) -> str:
        return f"{state.name_of(self.side)} plays {self.name}."


class Press(Action[State]):
    """Press one of the campaign's own buttons."""

    tag = "press"
    roles = PLAYERS
    editable = ("inputs",)
    most_sides = MOST_SIDES
    button: Id
    subject: Subject | None = Field(None, description="Without it, the seat's own force or side.")
    hour: Hour
    inputs: Annotated[dict[Typed, Typed | bool | int | float], Field(max_length=20)] = {}

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        book, world = state.book, state.world()
        button = look_up("button", self.button, book.buttons)
        own = {
            "force": seat.name if seat.role is Role.COMMANDER else None,
            "side": seat.side,
            "campaign": CAMPAIGN,
        }
        if not (subject := self.subject or own.get(button.of)):
            raise Refused("unknown_subject", None, f"subject: say which {button.of} it is for.")
        look_up("subject", subject, world.things[button.of])
        if not _is_for(seat, button, subject, world):
            raise Forbidden(f"This seat cannot press {button.name} for {world.told(button.of, subject)}.")
        require_hour(state, max(self.hour, state.hour) if button.may_be_late else self.hour)
        require_settled(state)
        presser, given = _presser(seat, button, subject, world), self._given(button, world)
        if why := _why_not(state, world, self.button, subject, presser, given):
            raise Refused("not_now", None, why)
        _mind_secret_rolls(state, seat, self.button, dice)
        secret = button.secret or state.umpires_score.hidden
        answers = ", ".join(
            f"{ask.label} {world.told(ask.kind, given[key])}" for key, ask in button.asks.items()
        )
        whose = "" if button.of == "campaign" else f"{world.told(button.of, subject)}: "
        yield ButtonPressed(
            readers=state.told_as(presser) if button.secret else EVERYONE,
            button=self.button,
            about=path_of(button.of, subject, self.button),
            once=button.once_per and _once(self.button, subject, presser),
            during=_during(state, button),
            sentence=f"{whose}{button.name}{f' ({answers})' if answers else ''}.",
        )
        run = Run(state, dice, state.hour, presser)
        run.fire(self.button, {button.of: [subject]}, given)
        reached = run.minutes.all_keepers if book.presses_reach_others else {presser, None}
        yield from run.events(reached if secret else (), unsigned=button.secret)

    def choice_label(self, state: State) -> str:
        button = state.book.buttons[self.button]
        return (
            button.name
            if self.subject == CAMPAIGN
            else f"{button.name}: {state.things[button.of][self.subject or '']['name']}"
        )

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        """A commander's buttons are offered only to commanders, though staffs and umpires may press them."""
        world = state.world()
        for key, button in state.book.buttons.items() if state.hour else ():
            if button.who == "commander" and seat.role is not Role.COMMANDER:
                continue
            for subject in world.things[button.of]:
                if _is_for(seat, button, subject, world):
                    presser = _presser(seat, button, subject, world)
                    tries = (
                        cls(button=key, subject=subject, hour=state.hour, inputs=each)
                        for each in _examples(button, world)
                    )
                    fitting = (
                        each
                        for each in tries
                        if not _why_not(state, world, key, subject, presser, each._given(button, world))
                    )
                    yield from islice(fitting, 1)

    def _given(self, button: Button, world: World) -> dict[str, Any]:
        for key in self.inputs.keys() - button.asks:
            raise Refused("bad_input", None, f"inputs: {button.name} does not ask for “{key}”.")
        given = {}
        for key, ask in button.asks.items():
            try:
                given[key] = _answer(ask, self.inputs.get(key, ""), world)
            except ValueError as error:
                raise Refused("bad_input", None, f"inputs.{key}: {error}.") from None
        return given


class PlayCard(Action[State]):
    """Play a card from the side's hand, face up."""

    tag = "play_card"
    roles = (Role.STAFF,)
    most_sides = MOST_SIDES
    side: Id | None = Field(None, description="Needed only from an umpire who has no side.")
    card: Id
    hour: Hour

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        side = side_meant(state, seat, self.side)
        card = look_up("card", self.card, _held(state, side))
        require_hour(state, self.hour)
        require_settled(state)
        _mind_secret_rolls(state, seat, self.card, dice)
        yield from cover_for_dice(state, self.card, side)
        yield CardPlayed(side=side, card=self.card, name=card.name)
        run = Run(state, dice, state.hour, side)
        run.discard(side, [self.card])
        run.fire(self.card, {"side": [side]})
        yield from run.events(run.minutes.all_keepers)

    def choice_label(self, state: State) -> str:
        return f"Play {state.book.cards[self.card].name}"

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        for side in filter(seat.speaks_for, state.things["side"] if state.hour else ()):
            yield from (cls(side=side, card=card, hour=state.hour) for card in _held(state, side))


def side_meant(state: State, seat: Seat, named: str | None) -> str:
    if not (side := named or seat.side):
        raise Refused("side_needed", None, "side: name the side, or act on behalf of its staff.")
    seat.require_side(side, str(look_up("side", side, state.things["side"])["name"]))
    return side


def cover_for_dice(state: State, when: str, side: str | None) -> Events:
    """Real dice are logged with an action's first event, so secret ones need a secret event to go first."""
    if any(rule.seen and rule.rolls for rule in state.book.rules_for(when)):
        yield NothingChanged(readers=state.told_as(side))


def _mind_secret_rolls(state: State, seat: Seat, when: str, dice: Dice) -> None:
    if not seat.neutral_umpire and state.book.rolls_in_secret(when):
        dice.keep_unseen()


def _held(state: State, side: str) -> dict[str, Card]:
    return {key: state.book.cards[key] for key in state.hand(side) if key in state.book.cards}


def _is_for(seat: Seat, button: Button, subject: str, world: World) -> bool:
    if seat.neutral_umpire:
        return True
    if button.who == "umpire" and (seat.role is not Role.UMPIRE or button.secret):
        return False
    if seat.role is Role.COMMANDER and button.who != "commander":
        return False
    return (
        commands(seat, world, subject)
        if button.of == "force"
        else button.of != "side" or subject == seat.side
    )


def _presser(seat: Seat, button: Button, subject: str, world: World) -> str | None:
    return world.side_of(button.of, subject) if button.of in ("side", "force") else seat.side


def _why_not(
    state: State, world: World, key: str, subject: str, presser: str | None, given: dict[str, Any]
) -> str:
    button, name = state.book.buttons[key], world.told(state.book.buttons[key].of, subject)
    enters = any(step.enters for rule in state.book.rules_for(key) for step in rule.steps)
    if not (enters or world.things[button.of][subject].get("on_map", True)):
        return f"{name} is not in play."
    if button.once_per and state.pressed.get(_once(key, subject, presser)) == _during(state, button):
        return f"{button.name} can be pressed only once a {button.row['once_per'].lower()}."
    with suppress(Unworkable):
        if not button.only_if or button.only_if(Place(world, subject, {"presser": presser, **given})):
            return ""
    return f"{button.name} can be pressed only if “{button.row['only_if']}”."


def _once(button: str, subject: str, presser: str | None) -> str:
    return f"{button}/{subject}/{presser or ''}"


def _during(state: State, button: Button) -> int:
    return {"period": state.hour, "day": state.day}.get(button.once_per or "", 1)


def _answer(ask: Asked, typed: str | bool | int | float, world: World) -> Any:
    text = as_typed(typed).strip()
    if not text:
        raise ValueError("fill this in")
    if ask.choices:
        for choice in (each for each in ask.choices if slug(each) == slug(text)):
            return choice
        raise ValueError(f"should be {listed(ask.choices, 'or')}")
    found = world.cast.literal(text, Value("campaign", "", ask.label, ask.kind), world.things)
    if ask.kind == "number" and number_of(found) < 0:
        raise ValueError("should be 0 or more")
    if ask.kind in THINGS and found not in world.all_of(ask.kind):
        raise ValueError(f"“{text}” is not in play")
    return number_of(found) if ask.kind == "number" else found


def _examples(button: Button, world: World) -> Iterator[dict[str, Any]]:
    usual = {"number": ["1", "0"], "yes/no": ["yes", "no"], "text": ["Something"]}
    ways = [ask.choices or usual.get(ask.kind) or world.all_of(ask.kind) for ask in button.asks.values()]
    return (dict(zip(button.asks, each, strict=True)) for each in islice(product(*ways), MOST_EXAMPLES))
