"""`serve --name`: answers to NAME.local by multicast DNS (RFC 6762), only where the server listens.

`zeroconf` has no build for Intel Macs, and listens on every interface whichever it is given.
"""

import logging
import re
import select
import socket
import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Event, Thread

from dns import exception, flags, message, name, rdata, rdataclass, rdatatype, rrset

from api import addresses
from watchkeeper.failure import Failure

GROUP, PORT = "224.0.0.251", 5353
TTL_SECONDS = 30  # Short, so that a phone which missed the spare laptop's announcement soon asks again.
ONE_SHOT_TTL_SECONDS = 10
SOLE_OWNER = rdataclass.RdataClass.make(0x8001)  # The Internet class, with the bit that flushes caches.
PROBES, PROBE_SECONDS = 3, 0.25
LOOK_SECONDS = 2  # Between looks at this computer's addresses.
ASLEEP_SECONDS = 15
IP_MULTICAST_ALL = 49  # Linux's. Without it off, a socket hears the group on other interfaces too.
logger = logging.getLogger(__name__)


def checked(wanted: str, host: str) -> str:
    """The whole name."""
    label = wanted.lower().removesuffix(".local")
    if not re.fullmatch(r"(?!-)[a-z0-9-]{1,63}(?<!-)", label):
        raise Failure("--name takes one word of letters a to z, digits and hyphens, as in --name hall.")
    if ":" in host:
        raise Failure("--name announces only IPv4 addresses. Use it with --host 0.0.0.0.")
    return f"{label}.local"


@contextmanager
def announced(local_name: str, own: Callable[[], Collection[str]]) -> Iterator[None]:
    """`own` gives the addresses to answer with and on, which change when a laptop joins a network."""
    responder, stop = Responder(local_name, own), Event()
    thread = Thread(target=responder.run, args=(stop,), name="name", daemon=True)
    try:
        responder.claim()
        if addresses.RIVALS:
            raise Failure(addresses.name_taken(local_name))
        thread.start()
        yield
    finally:
        stop.set()
        if thread.ident:
            thread.join()
        responder.leave()


class Link:
    """One address's sockets."""

    def __init__(self, address: str) -> None:
        self.address, packed = address, socket.inet_aton(address)
        with ExitStack() as stack:
            self.mouth = stack.enter_context(_shared(address))
            self.mouth.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, packed)
            self.mouth.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_TTL, 255)
            # Windows hears a group on the socket of an address, and the others on the group's own.
            ear = self.mouth if sys.platform == "win32" else stack.enter_context(_shared(GROUP))
            ear.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, socket.inet_aton(GROUP) + packed)
            self.sockets, self.close = {self.mouth, ear}, stack.pop_all().close

    def send(self, packet: message.Message, to: tuple[str, int] = (GROUP, PORT)) -> None:
        with suppress(OSError):  # The network has just gone.
            self.mouth.sendto(packet.to_wire(), to)


def _shared(address: str) -> socket.socket:
    """The system's own responder has the same port."""
    with ExitStack() as stack:
        made = stack.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        made.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if sys.platform != "win32":
            made.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        if sys.platform == "linux":
            made.setsockopt(socket.IPPROTO_IP, IP_MULTICAST_ALL, 0)
        made.bind((address, PORT))
        made.setblocking(False)
        stack.pop_all()
    return made


class Responder:
    """It asks before it answers. So an old laptop that wakes leaves the name to the one that took over."""

    def __init__(self, local_name: str, own: Callable[[], Collection[str]]) -> None:
        self._text, self._name, self._own = local_name, name.from_text(local_name), own
        self._links: list[Link] = []
        self._claimed = False

    def run(self, stop: Event) -> None:
        looked_at = time.time()  # Unlike `monotonic`, it goes on while the laptop sleeps.
        while not stop.is_set():
            if (gap := abs(time.time() - looked_at)) > LOOK_SECONDS:
                moved = set(self._own()) != {link.address for link in self._links}
                if moved or gap > ASLEEP_SECONDS or not self._claimed:
                    self.claim()
                elif addresses.RIVALS:
                    self._probe()
                if addresses.RIVALS:
                    logger.error(addresses.name_taken(self._text))
                looked_at = time.time()
            self._listen(PROBE_SECONDS)

    def claim(self) -> None:
        self._close()
        for address in self._own():
            try:
                self._links.append(Link(address))
            except OSError as error:
                logger.error("%s cannot be announced at %s: %s.", self._text, address, error.strerror)
        self._probe()
        self._claimed = not addresses.RIVALS
        for _ in range(2 if self._claimed else 0):
            for link in self._links:
                link.send(self._answer(link, TTL_SECONDS))
            self._listen(PROBE_SECONDS)

    def leave(self) -> None:
        for link in self._links if self._claimed else ():
            link.send(self._answer(link, ttl=0))
        self._close()

    def _close(self) -> None:
        self._claimed = False
        while self._links:
            self._links.pop().close()

    def _probe(self) -> None:
        question, heard = message.make_query(self._name, rdatatype.A, id=0, flags=0), set()
        for _ in range(PROBES):
            for link in self._links:
                link.send(question)
            heard |= self._listen(PROBE_SECONDS)
        addresses.RIVALS = heard

    def _listen(self, seconds: float) -> set[str]:
        """Answers for so long. Returns the other addresses that were given for our name."""
        links = {each: link for link in self._links for each in link.sockets}
        until, heard = time.monotonic() + seconds, set()
        while (left := until - time.monotonic()) > 0:
            if not links:  # Windows cannot select from nothing.
                time.sleep(left)
            for ready in select.select(list(links), [], [], left)[0] if links else ():
                with suppress(OSError, exception.DNSException, ValueError):
                    packet, sender = ready.recvfrom(9000)
                    if self._name.labels[0] in packet.lower():  # A hall's phones say much else.
                        heard |= self._hear(links[ready], message.from_wire(packet), sender)
        addresses.RIVALS = addresses.RIVALS | heard
        return heard

    def _hear(self, link: Link, packet: message.Message, sender: tuple[str, int]) -> set[str]:
        if packet.flags & flags.QR:
            records = (
                each for each in packet.answer if (each.name, each.rdtype) == (self._name, rdatatype.A)
            )
            given = {socket.inet_ntoa(one.to_digestable()) for each in records if each.ttl for one in each}
            return given.difference(self._own(), (link.address for link in self._links))
        if self._claimed and any(each.name == self._name for each in packet.question):
            if sender[1] == PORT:
                link.send(self._answer(link, TTL_SECONDS))
            else:  # An ordinary resolver, as on Android, which hears only an ordinary answer.
                answer = self._answer(link, ONE_SHOT_TTL_SECONDS, rdataclass.IN)
                answer.id, answer.question = packet.id, packet.question
                if all(each.rdtype not in (rdatatype.A, rdatatype.ANY) for each in packet.question):
                    answer.answer = []
                link.send(answer, sender)
        return set()

    def _answer(self, link: Link, ttl: int, kind: rdataclass.RdataClass = SOLE_OWNER) -> message.Message:
        """With word that there is no IPv6 address, for which an iPhone would otherwise wait."""
        answer = message.Message(id=0)
        answer.flags = flags.QR | flags.AA
        address = rdata.GenericRdata(kind, rdatatype.A, socket.inet_aton(link.address))
        answer.answer = [rrset.from_rdata(self._name, ttl, address)]
        answer.additional = [rrset.from_text(self._name, ttl, kind, rdatatype.NSEC, f"{self._name} A")]
        return answer
