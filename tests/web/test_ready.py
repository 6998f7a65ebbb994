from django.test import Client

from api import addresses
from tests.support import playing_umpires
from tests.support.remote import Campaign


def test_a_seat_has_joined_once_somebody_holds_it_and_a_playing_umpire_sees_only_their_own(http):
    campaign = Campaign(http, seats=playing_umpires())
    names = campaign.state()["seat_names"]

    def awaited(umpire):
        told = campaign.page(umpire, "ready").text.partition("Not joined yet:")[2].partition("</p>")[0]
        return {seat for seat in ("nato-staff", "pact-staff") if names[seat] in told}

    natos = next(
        name for name, seat in campaign.seats.items() if (seat["role"], seat["side"]) == ("umpire", "nato")
    )
    assert (awaited("umpire"), awaited(natos)) == ({"nato-staff", "pact-staff"}, {"nato-staff"})
    http.post("join", json={"code": campaign.seats["nato-staff"]["join_code"]})
    campaign.act("pact-staff", "roll_dice", roll="1d6", purpose="Weather")
    assert awaited("umpire") == set()
    campaign.act("umpire", "reissue_seat", seat="pact-staff")
    assert awaited("umpire") == {"pact-staff"}
    assert campaign.page("nato-staff", "ready").status_code == 403


def test_the_address_is_fine_once_another_device_has_come_by_it(campaign, monkeypatch, settings):
    monkeypatch.setattr(addresses, "_own_addresses", lambda: ["192.0.2.7"])
    monkeypatch.setattr(addresses, "_reached", {})
    settings.LISTENING = "0.0.0.0", 8000
    for sender, told in (
        ("192.0.2.7", "No other device has been"),
        ("192.0.2.8", "Another device has reached"),
    ):
        Client().get("/", HTTP_HOST="192.0.2.7:8000", REMOTE_ADDR=sender)
        assert told in campaign.page("umpire", "ready").text
    monkeypatch.setattr(addresses, "_own_addresses", list)
    assert "on no network" in campaign.page("umpire", "ready").text
