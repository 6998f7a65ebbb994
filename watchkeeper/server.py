"""The process that serves: uvicorn, and on a laptop the worker beside it."""

import os
import signal
import socket
import sys
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple

import uvicorn
from django.conf import settings
from django.db import connection
from rich.console import Console
from wakepy import keep as keep_awake

from api import addresses
from rules import registry
from watchkeeper import data_folder, installation, local_name, network, tls

READY = "Watchkeeper is serving on "
AWAKE = "This computer is kept awake while it serves. Closing its lid may still put it to sleep."
MAY_SLEEP = "This computer could not be kept awake: turn sleep off in its settings."
NO_RUNNING_COPY = (
    "On PostgreSQL no latest.zip is kept, only the dated backups. To lose nothing between them, use "
    "PostgreSQL's own replication: see docs/operations.md."
)
# The default loop there stops listening for good if a client resets while it is being accepted (CPython's
# gh-93821). The selector loop can watch only 512 sockets, so connections are turned away well before that.
ON_WINDOWS: dict[str, Any] = {"loop": "asyncio:SelectorEventLoop", "limit_concurrency": 400}


class Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        from api.streaming.hub import HUB

        HUB.close()  # Open streams would never finish by themselves.
        await super().shutdown(sockets)


class Place(NamedTuple):
    """Where phones find the server."""

    host: str
    port: int
    name: str  # Such as hall.local, or empty.
    certificate: tls.Certificate | None

    @property
    def scheme(self) -> str:
        return "https" if self.certificate else "http"

    @property
    def own_address(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host.replace("0.0.0.0", "127.0.0.1")
        return f"{self.scheme}://{host}:{self.port}"

    @property
    def options(self) -> str:
        """For a spare laptop, which has other paths, and not this one's own address."""
        host = self.host if addresses.is_local(self.host) else "0.0.0.0"
        name = f" --name {self.name.removesuffix('.local')}" if self.name else ""
        https = " --tls-cert CERT --tls-key KEY" if self.certificate else ""
        return f"--host {host} --port {self.port}{name}{https}"


def serve(
    console: Console,
    data: Path | None,
    place: Place,
    *,
    sample: bool,
    ticks: bool,
    backup_to: Path | None,
    keep: int,
) -> None:
    with network.listen(place.host, place.port) as listener, ExitStack() as stack:
        installation.configure(data)
        stack.enter_context(installation.hold_data_folder())
        installation.migrate()
        place = place._replace(port=listener.getsockname()[1])
        _settle_at(place, listener.getsockname()[0], stack)

        # These need Django to be set up, and its middleware reads the settings as it is built.
        from campaigns import broker
        from watchkeeper import sample_campaign
        from watchkeeper.asgi import application
        from worker.embedded import ticking

        for_a_person = sample or console.is_terminal
        for plug_in in registry.left_out():
            console.print(plug_in.why)
        if sample:
            sample_campaign.show(console, place.own_address)
        _show_ways_in(console, place, for_a_person=for_a_person)
        if connection.vendor == "sqlite":
            settings.KEPT_AWAKE = bool(stack.enter_context(keep_awake.running(on_fail="pass")).active)
            if for_a_person:
                console.print(AWAKE if settings.KEPT_AWAKE else MAY_SLEEP)
        if backup_to:
            _keep_backups(console, backup_to, keep, stack, sample=sample)
        if not broker.answers():
            console.print("Redis is not answering: actions work, but no bell rings until it does.")

        config = uvicorn.Config(
            application,
            ssl_certfile=place.certificate.file if place.certificate else None,
            ssl_keyfile=place.certificate.key if place.certificate else None,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            timeout_graceful_shutdown=3,
            **(ON_WINDOWS if sys.platform == "win32" else {}),
        )
        server = Server(config)
        # uvicorn raises the signal again once it has stopped, which must not cut our own shutdown short.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, server.handle_exit)
        with ticking() if ticks else nullcontext():
            console.print(f"{READY}{place.own_address} (Ctrl-C stops it)")
            server.run([listener])


def _settle_at(place: Place, bound: str, stack: ExitStack) -> None:
    """Tells the pages, the network and `watchkeeper doctor` where the server is."""
    settings.LISTENING, settings.SCHEME = (bound, place.port), place.scheme
    settings.LOCAL_NAME, settings.SERVE_OPTIONS = place.name, place.options
    if place.certificate:
        settings.CERTIFIED_NAMES = place.certificate.names
        settings.SECURE_HSTS_SECONDS = 0  # It would bar a fall-back to plain HTTP on a spare laptop.
    if place.name:
        own = addresses.listened_on if bound == "0.0.0.0" else lambda: [bound]
        stack.enter_context(local_name.announced(place.name, own))
    with suppress(OSError):
        data_folder.keep(data_folder.ADDRESS, place.own_address)


def _keep_backups(console: Console, folder: Path, keep: int, stack: ExitStack, *, sample: bool) -> None:
    from watchkeeper import bell_backups, running_copy
    from watchkeeper.stick import Stick

    bell_backups.start(stick := Stick(folder), keep)
    if connection.vendor != "sqlite":
        console.print(NO_RUNNING_COPY)
        return
    stack.enter_context(running_copy.kept(stick, sample=sample))
    console.print(f"A running copy is kept as {stick.folder / running_copy.LATEST}")
    if stick.shares_the_datas_disk():
        console.print("That is on the same disk as the data, and would be lost with it. Use a USB stick.")


def _show_ways_in(console: Console, place: Place, *, for_a_person: bool) -> None:
    """The organiser's token goes after a `#`, which no browser sends, and never into a service's log."""
    generated = not os.environ.get("WATCHKEEPER_ORGANISER_TOKEN")
    key = f"#{settings.ORGANISER_TOKEN}" if generated and for_a_person else ""
    console.print(f"Set a game up: {place.own_address}/setup{key}")
    if generated:
        console.print(f"The organiser's token is in {data_folder.location() / 'organiser-token'}")
    if addresses.shut_in():
        console.print('To let phones in, add --host 0.0.0.0, as in: make run ARGS="--host 0.0.0.0"')
    elif phones := [settings.PUBLIC_URL] if settings.PUBLIC_URL else addresses.hall_addresses():
        console.print(f"Phones on the same network join at {', or else '.join(phones)}")
        if not addresses.certified(phones[0]):
            console.print(f"The certificate is not for {phones[0]}, so phones will warn.")
