"""The process that serves: uvicorn, and on a laptop the worker beside it."""

import os
import signal
import socket
import sys
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import Any

import uvicorn
from django.conf import settings
from django.db import connection
from rich.console import Console
from wakepy import keep as keep_awake

from api.addresses import hall_addresses
from rules import registry
from watchkeeper import data_folder, installation, network, tls

READY = "Watchkeeper is serving on "
AWAKE = "This computer is kept awake while it serves. Closing its lid may still put it to sleep."
MAY_SLEEP = "This computer could not be kept awake: turn sleep off in its settings."
# The default loop there stops listening for good if a client resets while it is being accepted (CPython's
# gh-93821). The selector loop can watch only 512 sockets, so connections are turned away well before that.
ON_WINDOWS: dict[str, Any] = {"loop": "asyncio:SelectorEventLoop", "limit_concurrency": 400}


class Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        from api.streaming.hub import HUB

        HUB.close()  # Open streams would never finish by themselves.
        await super().shutdown(sockets)


def serve(
    console: Console,
    data: Path | None,
    host: str,
    port: int,
    *,
    certificate: tls.Certificate | None,
    sample: bool,
    ticks: bool,
    backup_to: Path | None,
    keep: int,
) -> None:
    with network.listen(host, port) as listener, ExitStack() as stack:
        installation.configure(data)
        stack.enter_context(installation.hold_data_folder())
        installation.migrate()

        # These need Django to be set up.
        from campaigns import broker
        from watchkeeper import bell_backups, sample_campaign
        from worker.embedded import ticking

        port = listener.getsockname()[1]
        if certificate:
            settings.SCHEME, settings.SECURE_HSTS_SECONDS = "https", 0
        address = (
            f"{settings.SCHEME}://[{host}]:{port}" if ":" in host else f"{settings.SCHEME}://{host}:{port}"
        )
        address = address.replace("0.0.0.0", "127.0.0.1")
        settings.LISTENING = host, port
        for_a_person = sample or console.is_terminal
        for plug_in in registry.left_out():
            console.print(plug_in.why)
        if sample:
            sample_campaign.show(console, address)
        _show_ways_in(console, host, address, for_a_person=for_a_person)
        if connection.vendor == "sqlite":
            awake = stack.enter_context(keep_awake.running(on_fail="pass"))
            if for_a_person:
                console.print(AWAKE if awake.active else MAY_SLEEP)
        if backup_to:
            bell_backups.start(backup_to, keep)
        if not broker.answers():
            console.print("Redis is not answering: actions work, but no bell rings until it does.")

        config = uvicorn.Config(
            "watchkeeper.asgi:application",
            ssl_certfile=certificate and certificate.file,
            ssl_keyfile=certificate and certificate.key,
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
            console.print(f"{READY}{address} (Ctrl-C stops it)")
            server.run([listener])


def _show_ways_in(console: Console, host: str, address: str, *, for_a_person: bool) -> None:
    """The organiser's token goes after a `#`, which no browser sends, and never into a service's log."""
    generated = not os.environ.get("WATCHKEEPER_ORGANISER_TOKEN")
    key = f"#{settings.ORGANISER_TOKEN}" if generated and for_a_person else ""
    console.print(f"Set a game up: {address}/setup{key}")
    if generated:
        console.print(f"The organiser's token is in {data_folder.location() / 'organiser-token'}")
    if phones := [settings.PUBLIC_URL] if settings.PUBLIC_URL else hall_addresses():
        console.print(f"Phones on the same network join at {', or else '.join(phones)}")
    elif host != "0.0.0.0":
        console.print('To let phones in, add --host 0.0.0.0, as in: make run ARGS="--host 0.0.0.0"')
