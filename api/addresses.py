"""Where phones find this server. It is worked out when asked, since a laptop may join the wifi later."""

import re
import subprocess
import sys
from ipaddress import ip_address
from pathlib import Path
from threading import Lock
from urllib.parse import urlsplit

import ifaddr
from cachetools import TTLCache, cached
from django.conf import settings
from django.http import HttpRequest


def public_address(request: HttpRequest) -> str:
    """The laptop's own browser knows it by a name that phones cannot use."""
    own = f"{request.scheme}://{request.get_host()}"
    local = urlsplit(own).hostname in ("127.0.0.1", "localhost", "::1", "0.0.0.0")
    return str(settings.PUBLIC_URL or (next(iter(hall_addresses()), own) if local else own))


def other_addresses(request: HttpRequest) -> list[str]:
    used, known = public_address(request), hall_addresses()
    return [address for address in known if address != used] if used in known else []


def hall_addresses() -> list[str]:
    """Those that `serve` listens on, the likeliest first."""
    host, port = settings.LISTENING
    return [f"http://{ip}:{port}" for ip in _own_addresses() if host in ("0.0.0.0", ip)] if host else []


@cached(TTLCache(maxsize=1, ttl=3), lock=Lock())
def _own_addresses() -> list[str]:
    """The default route's, and then a home router's kind. Virtual machines' adapters have no such route."""
    route = _default_route()
    ranked = [
        (
            route not in (adapter.name, each.ip),
            not each.ip.startswith("192.168."),
            each.ip.startswith("172."),
            each.ip,
        )
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
        and not (ip_address(each.ip).is_loopback or ip_address(each.ip).is_link_local)
    ]
    return [ip for *_, ip in sorted(ranked)]


def _default_route() -> str | None:
    """Its adapter's name or address, from the routing table. Most VPNs only add narrower routes beside it."""
    try:
        if sys.platform == "linux":
            table = Path("/proc/net/route").read_text()
            routes = re.findall(r"^(\S+)\t0{8}\t\w+\t\w+\t\d+\t\d+\t(\d+)\t0{8}", table, re.MULTILINE)
        elif sys.platform == "win32":
            table = _output("route", "print", "-4")
            routes = re.findall(r"^ *0\.0\.0\.0 +0\.0\.0\.0 +.+ ([\d.]+) +(\d+)\s*$", table, re.MULTILINE)
        else:
            table = _output("netstat", "-rn", "-f", "inet")
            routes = re.findall(r"^default +[\d.]+ +\S+ +(\S+)()", table, re.MULTILINE)
    except (OSError, subprocess.SubprocessError):
        return None
    return min(routes, key=lambda route: int(route[1] or 0), default=[None])[0]


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, timeout=2).stdout.decode("ascii", "replace")
