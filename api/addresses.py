"""Where phones find this server. It is worked out when asked, since a laptop may join the wifi later."""

import re
import subprocess
import sys
from ipaddress import ip_address
from pathlib import Path
from threading import Lock
from urllib.parse import urlsplit

import ifaddr
from cachetools import LRUCache, TTLCache, cached
from django.conf import settings
from django.http import HttpRequest

RIVALS: set[str] = set()  # The addresses of other computers that answer to our `.local` name.
_reached: LRUCache[str, bool] = LRUCache(maxsize=100)  # The hosts by which other devices have come.
_lock = Lock()


def public_address(request: HttpRequest) -> str:
    """The laptop's own browser knows it by a name that phones cannot use. `?address=` picks another."""
    own, known = f"{request.scheme}://{request.get_host()}", hall_addresses()
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    if (picked := request.GET.get("address", "")) in known:
        return picked
    return known[0] if known and (settings.LOCAL_NAME or is_local(_host_of(own))) else own


def other_addresses(request: HttpRequest) -> list[str]:
    used, known = public_address(request), hall_addresses()
    return [address for address in known if address != used] if used in known else []


def hall_addresses() -> list[str]:
    """Those that `serve` answers at: its names, and then its numbers, the likeliest first."""
    numbers = listened_on()
    certified_names = (
        host for host in settings.CERTIFIED_NAMES if numbers and _is_name(host) and "*" not in host
    )
    hosts = dict.fromkeys(filter(None, (settings.LOCAL_NAME, *certified_names, *numbers)))
    return [f"{settings.SCHEME}://{host}:{settings.LISTENING[1]}" for host in hosts]


def listened_on() -> list[str]:
    """This computer's addresses on networks, as far as `serve` listens on them."""
    host = settings.LISTENING[0]
    return [ip for ip in _own_addresses() if host in ("0.0.0.0", ip)] if host else []


def shut_in() -> bool:
    """Whether `serve` listens only to its own computer, with no proxy in front."""
    host = settings.LISTENING[0]
    return host != "0.0.0.0" and is_local(host) and not settings.PUBLIC_URL


def is_local(host: str) -> bool:
    return host in ("localhost", "::1", "0.0.0.0") or bool(re.fullmatch(r"127(\.\d+){3}", host))


def lasts(address: str) -> bool:
    """Whether another computer could take it over, as it can a name."""
    return _is_name(_host_of(address))


def certified(address: str) -> bool:
    """False if `serve` has a certificate, and it is for other hosts than that."""
    host = _host_of(address)
    ours = settings.SCHEME == "https" and address != settings.PUBLIC_URL
    return not ours or not {host, f"*.{host.partition('.')[2]}"}.isdisjoint(settings.CERTIFIED_NAMES)


def name_taken(name: str) -> str:
    return (
        f"Another computer, at {min(RIVALS, default='an address unknown')}, already answers to {name}. "
        "If it is the old laptop, switch it off. Otherwise choose another --name."
    )


def note_visit(request: HttpRequest) -> None:
    """Only a request from elsewhere shows that the firewall and the wifi let phones through."""
    sender, host = request.META.get("REMOTE_ADDR", ""), _host_of(f"//{request.get_host()}")
    if host not in _reached and not is_local(sender) and sender not in _own_addresses():
        with _lock:
            _reached[host] = True


def reached_at(address: str) -> bool:
    return _host_of(address) in _reached


def _host_of(address: str) -> str:
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""


def _is_name(host: str) -> bool:
    return not (is_local(host) or ":" in host or host.replace(".", "").isdigit())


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
