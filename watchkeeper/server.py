"""`watchkeeper serve`."""

import errno
import os
import signal
import socket
from contextlib import nullcontext
from pathlib import Path

import uvicorn
from rich.console import Console

from watchkeeper import data_folder, installation
from watchkeeper.failure import Failure

READY = "Watchkeeper is serving on "


def serve(console: Console, data: Path | None, host: str, port: int, *, sample: bool, ticks: bool) -> None:
    with _listen(host, port) as listener:
        installation.configure(data)
        installation.migrate()

        # These need Django to be set up.
        from campaigns import broker
        from watchkeeper import sample_campaign
        from watchkeeper.asgi import application
        from worker.embedded import ticking

        port = listener.getsockname()[1]
        address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        if sample:
            sample_campaign.show(console, address)
        if not os.environ.get("WATCHKEEPER_ORGANISER_TOKEN"):
            console.print(f"The organiser's token is in {data_folder.location() / 'organiser-token'}")
        if not broker.answers():
            console.print("Redis is not answering: actions work, but no bell rings until it does.")

        config = uvicorn.Config(
            application,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            timeout_graceful_shutdown=3,
        )
        server = uvicorn.Server(config)
        # uvicorn raises the signal again once it has stopped, which must not cut our own shutdown short.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, server.handle_exit)
        with ticking() if ticks else nullcontext():
            console.print(f"{READY}{address} (Ctrl-C stops it)")
            server.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Failure(f"Port {port} is already in use. Choose another with --port.") from None
        raise Failure(f"Cannot listen on {host} port {port}: {error.strerror}.") from None
