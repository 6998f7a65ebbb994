"""Which address goes on the seat cards. The routing tables are laid out as each system prints its own."""

from types import SimpleNamespace

import pytest
from ifaddr import IP, Adapter

from api import addresses

WIFI, VIRTUAL, VPN = "10.20.0.7", "192.168.56.1", "192.168.200.2"
TABLES = {
    "linux": (
        "Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT\n"
        "tun0\t00000000\t01C8A8C0\t0003\t0\t0\t0\t00000080\t0\t0\t0\n"
        "vboxnet0\t00000000\t0138A8C0\t0003\t0\t0\t1000\t00000000\t0\t0\t0\n"
        "en0\t00000000\t0100140A\t0003\t0\t0\t600\t00000000\t0\t0\t0\n"
    ),
    "darwin": (
        "Destination        Gateway            Flags               Netif Expire\n"
        "0/1                192.168.200.1      UGScg                tun0\n"
        "default            link#17            UCSg                utun3\n"
        "default            10.20.0.1          UGScg                 en0\n"
        "default            192.168.56.2       UGScIg           vboxnet0\n"
    ),
    "win32": (
        "     Netzwerkziel    Netzwerkmaske          Gateway    Schnittstelle Metrik\r\n"
        "          0.0.0.0          0.0.0.0   Auf Verbindung      192.168.56.1    281\r\n"
        "          0.0.0.0          0.0.0.0        10.20.0.1        10.20.0.7     35\r\n"
        "          0.0.0.0        128.0.0.0    192.168.200.1    192.168.200.2      3\r\n"
    ),
}


@pytest.mark.parametrize("platform", TABLES)
def test_cards_give_the_default_routes_address_as_it_is_now_and_offer_the_others(
    campaign, monkeypatch, settings, platform
):
    def cards(**adapters):
        found = [
            Adapter(name, name, [IP(ip, 24, name)]) for name, ip in {"lo": "127.0.0.1", **adapters}.items()
        ]
        monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: found)
        addresses._own_addresses.cache_clear()
        listed = campaign.request("GET", "umpire", "seats", headers={"Host": "localhost:8000"}).json()
        return listed["seats"][0]["join_url"].partition("/join")[0], listed["other_addresses"]

    settings.LISTENING = "0.0.0.0", 8000
    monkeypatch.setattr(addresses, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(addresses, "_output", lambda *command: TABLES[platform])
    monkeypatch.setattr(addresses, "Path", lambda file: SimpleNamespace(read_text=lambda: TABLES[platform]))
    assert cards() == ("http://localhost:8000", [])
    first, others = cards(vboxnet0=VIRTUAL, tun0=VPN, en0=WIFI)
    assert (first, set(others)) == (f"http://{WIFI}:8000", {f"http://{VIRTUAL}:8000", f"http://{VPN}:8000"})
    addresses._own_addresses.cache_clear()


def test_a_name_comes_before_the_numbers_which_can_still_be_picked(campaign, monkeypatch, settings):
    def cards(host="localhost:8000", **params):
        listed = campaign.request("GET", "umpire", "seats", headers={"Host": host}, params=params).json()
        return [listed["seats"][0]["join_url"].partition("/join")[0], *listed["other_addresses"]]

    monkeypatch.setattr(addresses, "_own_addresses", lambda: [WIFI])
    settings.LISTENING, settings.LOCAL_NAME = ("0.0.0.0", 8000), "hall.local"
    name, number = "http://hall.local:8000", f"http://{WIFI}:8000"
    assert cards() == cards(f"{WIFI}:8000") == cards(address="http://elsewhere.example") == [name, number]
    assert cards(address=number) == [number, name]

    settings.LOCAL_NAME, settings.SCHEME = "", "https"
    settings.CERTIFIED_NAMES = ("localhost", "*.club.example", "hall.example", "127.0.0.1")
    assert cards() == ["https://hall.example:8000", f"https://{WIFI}:8000"]
    hosts = ("hall.example", "hall.club.example", "a.b.club.example", WIFI)
    assert [addresses.certified(f"https://{host}:8000") for host in hosts] == [True, True, False, False]
