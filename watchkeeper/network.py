"""The socket that the server listens on."""

import errno
import socket
import sys
from contextlib import suppress

from watchkeeper.failure import Failure

UNACKNOWLEDGED_MILLISECONDS = 30_000
OPEN_FILES = 10_240


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Failure(f"Port {port} is already in use. Choose another with --port.") from None
        raise Failure(f"Cannot listen on {host} port {port}: {error.strerror}.") from None
    # Connections inherit it. asyncio's own loop would not set it, and each answer would wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "linux":  # A phone that has left, or reads nothing, then frees its socket.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNACKNOWLEDGED_MILLISECONDS)
    with suppress(ImportError, OSError, ValueError):  # Each stream is an open file, and macOS allows 256.
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(OPEN_FILES, hard % 2**63)), hard))
    return listener
