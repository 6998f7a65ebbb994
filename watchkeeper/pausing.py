"""Lets one request have the database to itself, so that no other sees it before and after a restore."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Condition
from typing import Any


class Gate:
    def __init__(self) -> None:
        self._changed, self._inside, self._shut = Condition(), 0, False

    def before(self, wsgi: Callable[..., Any]) -> Callable[..., Any]:
        def application(*request: Any) -> Any:
            with self._changed:
                self._changed.wait_for(lambda: not self._shut)
                self._inside += 1
            try:
                return wsgi(*request)
            finally:
                with self._changed:
                    self._inside -= 1
                    self._changed.notify_all()

        return application

    @contextmanager
    def shut(self) -> Iterator[None]:
        """For one request at a time. It waits for the others to finish, and new ones wait for it."""
        try:
            with self._changed:
                self._shut = True
                self._changed.wait_for(lambda: self._inside <= 1)
            yield
        finally:
            with self._changed:
                self._shut = False
                self._changed.notify_all()


GATE = Gate()
