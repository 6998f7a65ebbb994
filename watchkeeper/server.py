"""`watchkeeper serve`."""

import os
import signal
import socket
from contextlib import nullcontext
from pathlib import Path

import uvicorn
from django.conf import settings
from rich.console import Console

from watchkeeper import data_folder, installation, network

READY = "Watchkeeper is serving on "


class Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        from api.streaming.hub import HUB

        HUB.close()  # Open streams would never finish by themselves.
        await super().shutdown(sockets)


def serve(console: Console, data: Path | None, host: str, port: int, *, sample: bool, ticks: bool) -> None:
    with network.listen(host, port) as listener:
        installation.configure(data)
        installation.migrate()

        # These need Django to be set up.
        from campaigns import broker
        from watchkeeper import sample_campaign
        from watchkeeper.asgi import application
        from worker.embedded import ticking

        port = listener.getsockname()[1]
        address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        settings.HALL_URL = next((f"http://{ip}:{port}" for ip in network.hall_addresses(host)), "")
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
        server = Server(config)
        # uvicorn raises the signal again once it has stopped, which must not cut our own shutdown short.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, server.handle_exit)
        with ticking() if ticks else nullcontext():
            console.print(f"{READY}{address} (Ctrl-C stops it)")
            server.run([listener])
