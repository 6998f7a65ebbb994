"""A campaign's writers wait here, holding no thread. One thread then answers all that wait, with one commit.

Otherwise a busy campaign would fill the thread pool and hold up every other. Each sender queues by itself
first, so one that floods has no more places in the campaign's queue than any other.
"""

import asyncio
import re
from collections.abc import Callable, Hashable
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from io import BytesIO
from typing import Any, NamedTuple
from uuid import UUID
from weakref import WeakValueDictionary

from a2wsgi.wsgi import build_environ
from django.core.exceptions import DisallowedHost
from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.db import close_old_connections
from django.http import HttpResponse

from api.endpoint import token_of
from api.problems import OUTAGE, ProblemError
from api.uploads import Application, Message, Receive, Send
from campaigns import group_commit
from campaigns.giving_way import right_of_way
from rules.engine.corrections.rulings import IssueRuling

WRITES = re.compile(r"/api/v1/campaigns/([^/]+)/actions(?:/batch)?")
ACTION_ID = re.compile(rb'"id": ?"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"')  # As clients write it.
AT_ONCE = 2  # Of one sender's requests, and of a campaign's long ones.
MOST_TOGETHER = 20
# A crowd's answers go out before a straggler starts a group alone, for which all the rest would wait.
GATHER_SECONDS = 0.002
SHORT_BYTES = 2000  # A longer request, or a ruling, has a thread to itself so that taps do not wait for it.

Group = Callable[[list[Any]], list[HttpResponse]]


class Waiting(NamedTuple):
    environ: Any
    answer: asyncio.Future[HttpResponse]


def answering(django: WSGIHandler) -> Group:
    """Not as WSGI, which would close the database's connection after each request."""

    def answer(environ: Any, group: list[Any]) -> Any:
        """Once one has waited for the database in vain, the others do not each wait again."""
        environ[OUTAGE] = next(filter(None, (each.get(OUTAGE) for each in group)), None)
        environ["wsgi.input"].seek(0)
        return django.get_response(WSGIRequest(environ))

    @right_of_way()
    def answer_all(environs: list[Any]) -> list[HttpResponse]:
        close_old_connections()
        try:
            requests = [partial(answer, each, environs) for each in environs]
            return group_commit.together(requests, lambda made: made.status_code >= 500, *_named_in(environs))
        finally:
            close_old_connections()

    return answer_all


def _named_in(environs: list[Any]) -> tuple[list[str], list[UUID]]:
    """Their tokens and actions. Whatever is wrong with a request is told when it is answered."""
    tokens, actions = [], list[UUID]()
    for each in environs:
        actions += (UUID(found.decode()) for found in ACTION_ID.findall(each["wsgi.input"].getvalue()))
        with suppress(ProblemError, DisallowedHost):
            tokens.append(token_of(request := WSGIRequest(each), request.path.split("/")[4]))
    return tokens, actions


class WriteQueue:
    def __init__(self, inner: Application, answer_all: Group, threads: Executor) -> None:
        self._inner, self._answer_all, self._threads = inner, answer_all, threads
        self._places: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()
        self._queues: dict[str, tuple[list[Waiting], asyncio.Task[None]]] = {}

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        """`receive` gives the whole body, as often as it is asked."""
        if not (found := WRITES.fullmatch(scope["path"])):
            return await self._inner(scope, receive, send)
        campaign, body, answer = found[1].lower(), (await receive())["body"], list[Message]()
        sender = [
            value for name, value in scope["headers"] if name in (b"authorization", b"watchkeeper-seat")
        ]

        async def hold(message: Message) -> None:  # A phone that is slow to read keeps nobody waiting.
            answer.append(message)

        async with self._place((campaign, *sender, "own")):
            if len(body) > SHORT_BYTES or IssueRuling.tag.encode() in body:
                async with self._place(campaign):
                    await self._inner(scope, receive, hold)
            else:
                answer += _as_messages(await self._join(campaign, scope, body))
        for message in answer:
            await send(message)
        return None

    def _place(self, key: Hashable) -> asyncio.Semaphore:
        return self._places.setdefault(key, asyncio.Semaphore(AT_ONCE))

    def _join(self, campaign: str, scope: Any, body: Any) -> asyncio.Future[HttpResponse]:
        if campaign not in self._queues:
            queue: list[Waiting] = []
            self._queues[campaign] = queue, asyncio.create_task(self._drain(campaign, queue))
        stream: Any = BytesIO(body)
        waiting = Waiting(build_environ(scope, stream), asyncio.get_running_loop().create_future())
        self._queues[campaign][0].append(waiting)
        return waiting.answer

    async def _drain(self, campaign: str, queue: list[Waiting]) -> None:
        while group := queue[:MOST_TOGETHER]:
            del queue[:MOST_TOGETHER]
            work = self._threads.submit(self._answer_all, [each.environ for each in group])
            await asyncio.wait([answers := asyncio.wrap_future(work)])
            for index, (_, answer) in enumerate(group):
                if not answer.cancelled():
                    error = answers.exception()
                    answer.set_exception(error) if error else answer.set_result(answers.result()[index])
            if len(queue) < len(group) - 1:
                await asyncio.sleep(GATHER_SECONDS)
        del self._queues[campaign]


def _as_messages(response: HttpResponse) -> list[Message]:
    headers = [(name.lower().encode("latin-1"), value.encode("latin-1")) for name, value in response.items()]
    return [
        {"type": "http.response.start", "status": response.status_code, "headers": headers},
        {"type": "http.response.body", "body": response.content},
    ]
