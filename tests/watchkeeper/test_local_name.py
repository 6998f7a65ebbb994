"""`serve --name`. Every packet here stays on loopback."""

import socket
import sys
from uuid import uuid4

import psutil
import pytest
from dns import message, rdatatype

from api import addresses
from tests.support import eventually
from tests.support.processes import refusal
from tests.support.remote import Campaign
from watchkeeper import local_name
from watchkeeper.server import Place
from watchkeeper.tls import Certificate

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="only there is all of 127.x loopback"),
]
PROBES = 20  # So that the name's holder is heard on a busy machine too.
PATIENTLY = f"from watchkeeper import cli, local_name; local_name.PROBES = {PROBES}; cli.app()"


@pytest.fixture
def name():
    yield f"hall-{uuid4().hex[:8]}"
    addresses.RIVALS = set()


def look_up(name, kind="A", seconds=1):
    """As an ordinary resolver asks. None if nobody answers."""
    with socket.socket(type=socket.SOCK_DGRAM) as asker:
        asker.bind(("127.0.0.1", 0))
        asker.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton("127.0.0.1"))
        asker.settimeout(seconds)
        question = message.make_query(f"{name}.local", kind)
        asker.sendto(question.to_wire(), (local_name.GROUP, local_name.PORT))
        try:
            answer = message.from_wire(asker.recv(9000))
        except TimeoutError:
            return None
    assert question.is_response(answer)
    assert [each.rdtype for each in answer.additional] == [rdatatype.NSEC]
    return [record.address for each in answer.answer for record in each]


def udp_addresses(laptop):
    return {each.laddr.ip for each in psutil.Process(laptop.running["api"].pid).net_connections("udp")}


def test_the_name_is_announced_only_when_asked_and_goes_on_the_cards(laptop, name):
    campaign = Campaign(laptop.start().http)
    assert udp_addresses(laptop) == set()
    by_number = {
        "Host": "192.0.2.7:8000",
        "Cookie": f"seat.{campaign.id}.umpire={campaign.seats['umpire']['token']}",
    }
    page = laptop.http.get(f"{laptop.url}/c/{campaign.id}/umpire/seats", headers=by_number).text
    assert "will not survive a change of laptop" in page
    laptop.kill()

    laptop.start("--name", f"{name.upper()}.local")
    assert udp_addresses(laptop) == {"127.0.0.1", local_name.GROUP}
    assert eventually(lambda: look_up(name.title())) == ["127.0.0.1"]
    assert (look_up(name, "AAAA", seconds=60), look_up(f"not-{name}")) == ([], None)
    address = f"http://{name}.local:{laptop.port}"
    assert campaign.read("umpire", "seats")["seats"][0]["join_url"].startswith(f"{address}/join/")
    assert address in campaign.page("hall").text
    assert "will not survive" not in campaign.page("umpire", "seats").text

    second = ("serve", "--data=b", "--host=127.0.0.2", "--port=0", "--name", name)
    told = refusal(laptop.run("python", "-c", PATIENTLY, *second))
    assert f"Another computer, at 127.0.0.1, already answers to {name}.local" in told
    assert (laptop.interrupt(), look_up(name)) == (0, None)


def test_it_follows_the_laptops_address_and_shrugs_off_rubbish(name):
    own = []
    with local_name.announced(f"{name}.local", lambda: list(own)):
        assert look_up(name) is None
        for own[:] in (["127.0.0.2"], ["127.0.0.3"]):
            eventually(lambda: look_up(name) == own)
        whole = message.make_query(f"{name}.local", "A").to_wire()
        with socket.socket(type=socket.SOCK_DGRAM) as sender:
            sender.bind(("127.0.0.1", 0))
            for packet in (b"", name.encode(), whole[:-3], whole + b"\xff", b"\xff" * 12 + whole[12:]):
                sender.sendto(packet, ("127.0.0.3", local_name.PORT))
        eventually(lambda: look_up(name) == own)


def test_a_laptop_that_joins_late_leaves_the_name_to_its_holder_until_that_has_gone(
    laptop, name, caplog, monkeypatch
):
    monkeypatch.setattr(local_name, "PROBES", PROBES)
    own = []
    laptop.start("--name", name)
    with local_name.announced(f"{name}.local", lambda: list(own)):
        own.append("127.0.0.2")
        eventually(lambda: "already answers" in caplog.text)
        assert eventually(lambda: look_up(name)) == ["127.0.0.1"]
        laptop.kill()
        eventually(lambda: look_up(name) == own)


@pytest.mark.parametrize("wrong", ["", "our hall", "hall.example", "-hall", "hålle", "h" * 64])
def test_a_name_that_phones_could_not_look_up_is_refused(laptop, wrong):
    assert "one word" in refusal(laptop.run("watchkeeper", "serve", "--port=0", f"--name={wrong}"))


def test_the_options_for_a_spare_laptop_name_nothing_of_this_one(tmp_path):
    place = Place("192.168.1.5", 8443, "hall.local", Certificate(tmp_path / "a", tmp_path / "b", ()))
    assert place.options == "--host 0.0.0.0 --port 8443 --name hall --tls-cert CERT --tls-key KEY"
    assert Place("127.0.0.1", 8000, "", None).options == "--host 127.0.0.1 --port 8000"
