"""What a ruleset fills in. docs/architecture.md walks through it."""

import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from importlib.resources import files
from random import Random
from types import ModuleType
from typing import Annotated, Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar

from pydantic import Field, JsonValue
from pydantic.fields import FieldInfo

from rules.asks import Ask
from rules.bots import Hall
from rules.dice import Dice
from rules.differences import Difference
from rules.prose import capitalised, words
from rules.refusals import CannotApply
from rules.seats import EVERYONE, Audience, Role, Seat
from rules.sheets import Sheet
from rules.values import Frozen, HourSeconds, Json, Strict

S = TypeVar("S")
T = TypeVar("T")

# A ruleset whose `due` never runs dry is faulty. Failing beats holding the campaign's lock for ever.
LONGEST_CASCADE = 1000


class Settings(Strict):
    """Those of every campaign. A ruleset adds its own."""

    fixed: ClassVar[Mapping[str, str]] = {}  # Those that cannot be changed in play, each with its rule.

    entered_dice: Literal["anyone", "umpires", "nobody"] = Field(
        "anyone", description="Who may enter real dice in place of the server's."
    )
    hold_after_seconds: Annotated[int, Field(ge=1, le=86_400)] = Field(
        600, description="A bell later than this does not ring: the clock holds and asks the umpire."
    )
    messages_via_umpire: bool = Field(
        False, description="Players' messages wait for an umpire to deliver, delay, garble or lose them."
    )
    messages_across_lines: bool = Field(True, description="Players may write to other sides.")


class Scenario(Strict):
    hour_seconds: HourSeconds = 3600

    @classmethod
    def faults_among_sound_parts(cls, sent: Json) -> Iterable[tuple[str, str]]:
        """A malformed field stops a model's own validators. These fields and messages are told even so."""
        return ()


@dataclass(slots=True)
class UmpiresScore:
    points: dict[str, int] = field(default_factory=dict)  # By side: its objectives and awards.
    hidden: bool = False


@dataclass(kw_only=True, slots=True)
class Game:
    """The part of a ruleset's state that it shares with the clock and the desk."""

    settings: Settings
    hour: int = 0  # Kept by the clock; 0 before the start.
    night: bool = False  # Set by the ruleset to stop the bells, and cleared to start a fresh hour.
    umpires_score: UmpiresScore = field(default_factory=UmpiresScore)  # Kept by the desk.

    def name_of(self, key: str) -> str | None:
        """What everyone calls a side, or the seat of a force. Without it, a name is made from the ID."""
        return None

    def colour_of(self, side: str) -> str | None:
        """One of `COLOURS`. Without it, a side has the first that is free."""
        return None

    def hour_word(self) -> str:
        """What the players call the time between bells, in lower case."""
        return "hour"

    def own_rules(self) -> Sequence["Rule"]:
        """Those that this campaign has besides its ruleset's. Everyone can read and cite them."""
        return ()


class GameView(Frozen):
    """What one seat may see of the game."""


class Event(Frozen, Generic[S]):
    """A recorded outcome. Its meaning never changes: add a version, and `upcast` the old one."""

    tag: ClassVar[str]
    version: ClassVar[int] = 1
    rules: ClassVar[tuple[str, ...]] = ()
    routine: ClassVar[bool] = False  # The board shows it, so the pages leave it out of the news.
    played_out: ClassVar[bool] = False  # It happened on a table, so a ruling that changes it says so.
    of_campaign: ClassVar[bool] = False

    def evolve(self, state: S) -> None:
        """Apply the outcome. Never refuses, rolls or reads a clock.

        Whatever the state takes over from the event is copied if it will be changed later. A ruling can
        change the position under it: if it then cannot have happened, raise `CannotApply`.
        """

    def describe(self, state: S) -> str:
        """One plain sentence, fit for the event's whole audience. `state` is there for names."""
        raise NotImplementedError("an event needs a `describe`")

    def audience(self) -> Audience:
        return EVERYONE

    def hides_sender(self) -> bool:
        """Whether it is logged with no seat, since its readers may not know who set it off.

        An action's first event never does.
        """
        return False

    def cites(self) -> tuple[str, ...]:
        return self.rules

    def subjects(self) -> tuple[str, ...]:
        """What it is about, as paths into the view, such as `battlegroups.brigade-nord`."""
        return ()

    def seal(self) -> str | None:
        """The name under which a later event may open this secret one. The latest of a name counts."""
        return None

    def opens(self) -> tuple[str, ...]:
        """The seals that it opens. Each must have been made."""
        return ()

    def side_revealed(self, state: S) -> str | None:
        """The side whose secret it shows, if it can do that with no seal to open."""
        return None

    def agrees_with(self, sealed: "Event[S]") -> bool:
        """Whether it shows what a secret event that it opens had sealed. `verify` asks this."""
        raise NotImplementedError

    def upcast(self) -> "Event[S]":
        """The same outcome in the next version of this event, once there is one."""
        return self


Events = Iterator[Event[Any]]


class Action(Strict, Generic[S]):
    """Something that a seat, or the system, asks to do.

    Rulings read logged actions again, and old clients go on sending them. So to change what its fields are
    or mean, add a version, and `upcast` the old one.
    """

    tag: ClassVar[str]
    version: ClassVar[int] = 1
    roles: ClassVar[tuple[Role, ...]] = ()  # Besides umpires.
    system: ClassVar[bool] = False  # No seat can send it.
    fact: ClassVar[bool] = False  # It happened on the table, so it can come late. Hindsight cannot help it.
    counted_at_bell: ClassVar[bool] = False  # So if it comes late, it follows the rest of its hour's taps.
    adjustment: ClassVar[bool] = False  # Only a ruling can carry it.
    from_file: ClassVar[bool] = False  # Its data is read from a file, so it has no form.
    final: ClassVar[bool] = False  # The clock depends on it, so a ruling can only recalculate it.
    editable: ClassVar[tuple[str, ...]] = ()  # Fields that `candidates` only gives an example of.
    one_of: ClassVar[
        tuple[str, ...]
    ] = ()  # Exactly one of these fields is given, so its form offers a choice.
    of_campaign: ClassVar[bool] = False
    most_sides: ClassVar[int] = 6  # Of the dice that it rolls.

    def decide(self, state: S, seat: Seat, dice: Dice) -> Events:
        """Yield at least one event, or raise Refused. Never changes `state`.

        The action's input is logged with its first event, so a secret action yields a secret event first.
        """
        raise NotImplementedError

    def costs(self, state: S, events: Sequence[Event[S]]) -> Iterable[str]:
        """A sentence for each price that cannot be taken back, which a page shows before it sends this.

        `events` are those of a trial with other dice. Tell nothing that hangs on dice or on a secret.
        """
        return ()

    def upcast(self) -> "Action[S]":
        """The same request in the next version of this action, once there is one."""
        return self

    @classmethod
    def sendable(cls) -> bool:
        return not (cls.system or cls.adjustment)

    @classmethod
    def sent_fields(cls) -> dict[str, FieldInfo]:
        """By the names that they have in `data`."""
        return {field.alias or name: field for name, field in cls.model_fields.items()}

    def choice_label(self, state: S) -> str:
        """For its button, if its title and the names in its fields do not say it well."""
        return ""

    def offered_until(self, state: S) -> datetime | None:
        """When time alone ends the chance to send it."""
        return None

    @classmethod
    def candidates(cls, state: S, seat: Seat) -> Iterable[Self]:
        """What the seat might send. Those that `decide` accepts become its allowed actions."""
        return ()


class Question(Strict, Generic[S]):
    """Something that a seat may ask without changing or rolling anything, such as the odds of an attack."""

    tag: ClassVar[str]

    def answer(self, state: S, seat: Seat) -> Frozen:
        """Or raise Refused. Like a view, it tells nothing that the seat may not see.

        The return annotation of each subclass goes into the API's schema.
        """
        raise NotImplementedError


class Rule(Frozen):
    id: str
    text: str
    source: str
    ours: str | None = Field(None, description="Our own reading, where the source is silent.")


def read_sample(package: str, scenario: type[Scenario]) -> Scenario:
    """A package's `sample.json`."""
    return scenario.model_validate_json(files(package).joinpath("sample.json").read_bytes())


def read_rules(package: str) -> list[Rule]:
    """A package's `rules.toml`: one `source`, then `text` and perhaps `ours` for each rule ID."""
    sheet = _rules_toml(package)
    source, _ = sheet.pop("source"), sheet.pop("refusal_codes", None)
    return [Rule.model_validate({"id": rule, "source": source, **parts}) for rule, parts in sheet.items()]


def read_refusal_codes(package: str) -> list[str]:
    """The list `refusal_codes` at the head of a package's `rules.toml`."""
    return [*_rules_toml(package).get("refusal_codes", ())]


def _rules_toml(package: str) -> dict[str, Any]:
    return tomllib.loads(files(package).joinpath("rules.toml").read_text(encoding="utf-8"))


class RosterReader(NamedTuple):
    """How a ruleset takes an order of battle from a spreadsheet."""

    template: str  # A blank one, as CSV.
    read: Callable[
        [Sequence[Sheet], Json], Json
    ]  # Given a scenario's JSON, the part that the sheets replace.


class Workbooks(NamedTuple):
    """How a ruleset takes a whole campaign from a spreadsheet, and gives it back."""

    read: Callable[[Sequence[Sheet]], Json]  # Gives the body for creating it, or raises Malformed.
    write: Callable[[Json], Sequence[Sheet]]  # Takes its scenario.
    choices: Mapping[str, Mapping[str, Sequence[str]]]  # For drop-downs, by sheet and heading.
    examples: Mapping[str, Callable[[], Json]]  # Bodies, by name.


class Builder(NamedTuple):
    """How a ruleset with workbooks has them written in the browser, and rehearsed.

    A draft is sheets by name, each a list of rows of text by column, and may have any fault. The ruleset has
    the templates `drafts`, `builder`, `sketch`, `rehearsal` and `rehearsed`.
    """

    draft: Callable[[Sequence[Sheet]], Json]  # Raises Malformed only if something would be lost.
    review: Callable[[Json], Json]  # A draft's `faults`, and whatever `sketch` shows.
    guide: Callable[[], Json]  # For `builder`.
    # Starts a game and plays at most so many bells. After each it yields its numbers, by name.
    bots: Callable[[Hall, Random, int], Iterable[Mapping[str, Sequence[float]]]]
    rules: Callable[[Any], Iterable[Rule]]  # Those of a state that should be seen to fire.
    mishaps: Callable[[Event[Any]], Iterable[str]]  # What an event tells of rules that went wrong.


class Measures(NamedTuple):
    """One point of the after-action report's charts."""

    period: str  # Such as `3`, for hour 3.
    charts: Mapping[str, Mapping[str, float | None]]  # By title: each line's value, if it is known.


class Pages(NamedTuple):
    """What a ruleset's own templates and report need. Each function gets only a seat's state."""

    present: Callable[[Json], Json] = lambda state: {}  # Its result is `shown` in the templates.
    period: str = "Hour"
    period_ends: tuple[str, ...] = ("bell_rang",)  # The report measures just before each of these events.
    measure: Callable[[Json], Measures] | None = None
    asks: Mapping[str, Ask] = {}  # By `action.field`, or by `field` for every action that has it.
    titles: Mapping[str, str] = {}  # By action, where its tag does not say it well.
    bookkeeping: tuple[str, ...] = ()  # Events that tell a reader nothing, so a published story has none.


class Verdict(NamedTuple):
    """How a game that decides its own winner came out. Everyone is told."""

    winner: str | None  # A side, or None for a draw.
    reason: str


class HallTable(NamedTuple):
    """A table of the hall, at which an umpire can be posted. Everyone is told who is at it."""

    name: str
    seats: Sequence[str]


G = TypeVar("G", bound=Game)


@dataclass(frozen=True, eq=False, kw_only=True)
class Ruleset(Generic[G]):
    name: str
    title: str
    rules: Sequence[Rule]
    topics: Sequence[ModuleType]  # The modules that define its actions and events.
    scenario_type: type[Scenario]
    state_type: type[G]
    view_type: type[GameView]
    sample: Scenario
    initial: Callable[..., G]  # Takes the scenario, and `figures` by name.
    seats: Callable[[G], Iterable[Seat]]
    view: Callable[[G, Seat], GameView]
    check: Callable[[G], Iterable[str]]  # The invariants that are broken.
    bots: Callable[[Hall, Random], None]
    ticks: Callable[[int], Iterable[Action[G]]] = lambda hour: ()  # What the bell fires as that hour ends.
    due: Callable[[G], Iterable[Action[G]]] = lambda state: ()  # System actions that should happen now.
    instruct: Callable[[Difference], str] = Difference.plainly  # What to do on the table, or nothing.
    errata: Sequence[Rule] = ()  # Entries that no event applies, but a dispute or a ruling can cite.
    roster: RosterReader | None = None
    pages: Pages = field(default_factory=Pages)
    # The rules' own numbers that the opening or `check` needs. A campaign logs them, and keeps them for good.
    # Those logged before there was such a figure get the default of that parameter of `initial`.
    figures: Mapping[str, JsonValue] = field(default_factory=dict)
    # Those of `check` that tell a seat no more than its view does. Only a ruleset with secrets needs it.
    check_seen: Callable[[G, Seat], Iterable[str]] = lambda state, seat: ()

    refusal_codes: Sequence[str] = ()  # Its own, for the API's schema. The kit's need not be listed.
    # Its `evolve` raises `CannotApply`, and any other exception is a fault. If not, any failed lookup counts.
    strict_evolve: bool = False
    # Some of its events are for single seats, so a ruling writes an entry for each seat as well as each side.
    seats_keep_secrets: bool = False
    verdict: Callable[[G], Verdict | None] = lambda state: None  # None while the game is undecided.
    hall_tables: Callable[[G], Mapping[str, HallTable]] = lambda state: {}
    # The public event that takes a seat's own force out of the game, or None if the seat has no such force.
    withdrawal: Callable[[G, str], Event[G] | None] = lambda state, seat: None
    points: Callable[[G], Mapping[str, int]] | None = None  # The game's own share of each side's score.
    # The first event is public. This gives the scenario without its secrets, and events that put them back.
    sealed_opening: Callable[[Any], tuple[Scenario, Sequence[Event[G]]]] = lambda scenario: (scenario, ())
    # For "Why?": how the value at that path of the seat's view is worked out, if it is.
    workings: Callable[[G, Seat, Sequence[str]], Sequence[str]] = lambda state, seat, path: ()
    # For "Why?" too, by an event's tag: every path of a view that it can change. `*` stands for any key, and
    # `units.$` for each unit among the event's subjects. An event that is not listed can change anything.
    changes: Mapping[str, Sequence[str]] = field(default_factory=dict)
    workbooks: Workbooks | None = None
    builder: Builder | None = None
    # By rule: the last release of Watchkeeper that changed how it is decided. `verify --rules` asks.
    corrected_in: Mapping[str, str] = field(default_factory=dict)

    @property
    def cannot_apply(self) -> tuple[type[Exception], ...]:
        return (CannotApply,) if self.strict_evolve else (LookupError, ValueError)

    def opening(self, scenario: Scenario) -> G:
        """The position that a new campaign starts with."""
        return self.initial(scenario, **self.figures)

    def title_of(self, action: str) -> str:
        return self.pages.titles.get(action) or capitalised(words(action))

    def breaches_seen(self, state: G, seat: Seat) -> Iterable[str]:
        sees_all = seat.neutral_umpire or not self.keeps_secrets
        return self.check(state) if sees_all else self.check_seen(state, seat)

    @cached_property
    def keeps_secrets(self) -> bool:
        return any(event.audience is not Event.audience for event in self.events)

    @property
    def package(self) -> str:
        """Its `templates/NAME` and `static/NAME` folders are found here."""
        return self.state_type.__module__.rpartition(".")[0]

    @cached_property
    def settings_type(self) -> type[Settings]:
        return type(self.opening(self.sample).settings)

    @property
    def citable(self) -> list[Rule]:
        return [*self.rules, *self.errata]

    @cached_property
    def questions(self) -> dict[str, type[Question[G]]]:
        return {question.tag: question for question in defined_in(self.topics, Question)}

    @cached_property
    def actions(self) -> list[type[Action[G]]]:
        return defined_in(self.topics, Action)

    @cached_property
    def events(self) -> list[type[Event[G]]]:
        return defined_in(self.topics, Event)

    def sample_campaign(self) -> dict[str, Any]:
        """The sample scenario, as a body for creating a campaign."""
        scenario = self.sample.model_dump(mode="json", exclude_unset=True)
        return {"name": self.title, "ruleset": self.name, "scenario": scenario}


def defined_in(topics: Iterable[ModuleType], base: type[T]) -> list[type[T]]:
    """The tagged subclasses of `base` that these modules define, in the order of their source."""
    return [
        found
        for topic in topics
        for name, found in vars(topic).items()
        if isinstance(found, type)
        and name.isidentifier()  # pydantic adds `DayEnded[State]` to the module of `DayEnded`.
        and issubclass(found, base)
        and found.__module__ == topic.__name__
        and hasattr(found, "tag")
    ]
