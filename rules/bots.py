"""What a ruleset's bots play against: the public API, seen from every seat."""

from collections.abc import Sequence
from random import Random
from typing import Protocol

from rules.values import Json as Json  # It was released from here.


class Hall(Protocol):
    def state(self, seat: str) -> Json:
        """The body of the state route, as this seat gets it."""

    def ask(self, seat: str, question: str, data: Json) -> Json:
        """The answer to a question that must not be refused."""

    def act(self, seat: str, action: str, data: Json, dice: Sequence[int] = ()) -> str:
        """Send an action that must be accepted, and return its ID."""


class Players:
    """A base for bots that keep something in mind between moves."""

    def __init__(self, hall: Hall, random: Random) -> None:
        self.hall, self.random = hall, random

    @property
    def game(self) -> Json:
        return game_of(self.hall)


def game_of(hall: Hall, seat: str = "hall") -> Json:
    game: Json = hall.state(seat)["game"]
    return game


def choices(hall: Hall, seat: str, action: str, **wanted: object) -> list[Json]:
    """The ways in which the seat may take an action now, narrowed to those with the wanted fields."""
    return [
        choice
        for allowed in hall.state(seat)["allowed_actions"]
        if allowed["type"] == action
        for choice in allowed["choices"]
        if all(choice.get(name) == value for name, value in wanted.items())
    ]
