"""The socket that the server listens on, and the addresses at which phones can find it."""

import errno
import socket
import sys
from contextlib import suppress
from ipaddress import ip_address

import ifaddr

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
    if sys.platform == "linux":  # A phone that has left, or reads nothing, then frees its socket.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNACKNOWLEDGED_MILLISECONDS)
    with suppress(ImportError, OSError, ValueError):  # Each stream is an open file, and macOS allows 256.
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(OPEN_FILES, hard % 2**63)), hard))
    return listener


def hall_addresses(host: str) -> list[str]:
    """This machine's own IPv4 addresses that `host` covers, with a home router's kind first."""
    own = [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str)]
    usable = [
        ip
        for ip in own
        if host in ("0.0.0.0", ip) and not (ip_address(ip).is_loopback or ip_address(ip).is_link_local)
    ]
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), ip.startswith("172.")))
