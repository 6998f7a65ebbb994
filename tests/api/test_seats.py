from uuid import uuid4

import pytest
from django.apps import apps

from tests.support import ORGANISER, new_campaign, playing_umpires
from tests.support.arctic import NORD, RIFLES, TROMSO, allocate, contest
from tests.support.remote import Campaign, bearer


@pytest.fixture
def campaign(http):
    return Campaign(http, seats=playing_umpires()).start()


def test_a_campaign_has_its_fixed_seats_and_one_for_each_battlegroup(http):
    seats = {name: (seat["role"], seat["side"]) for name, seat in Campaign(http).seats.items()}
    assert len(seats) == 4 + 12
    assert {
        "umpire": ("umpire", None),
        "nato-staff": ("staff", "nato"),
        "pact-staff": ("staff", "pact"),
        "hall": ("spectator", None),
        NORD: ("commander", "nato"),
    }.items() <= seats.items()


def test_no_token_or_join_code_is_stored(campaign):
    rows = "".join(
        str(list(model.objects.values())) for model in apps.get_app_config("campaigns").get_models()
    )
    for seat in campaign.seats.values():
        assert seat["token"] not in rows
        assert seat["join_code"] not in rows
        assert seat["join_code"].replace("-", "") not in rows


def test_a_join_code_in_any_case_or_spacing_gives_a_token(http, campaign):
    code = campaign.seats[NORD]["join_code"]
    joined = http.post("join", json={"code": f" {' '.join(code.lower().replace('-', ''))} "}).json()
    assert (joined["campaign"], joined["seat"]) == (campaign.id, NORD)
    campaign.seats[NORD]["token"] = joined["token"]
    assert campaign.state(NORD)["seat"]["name"] == NORD
    assert http.post("join", json={"code": "AAAAA-AAAAA"}).status_code == 404


@pytest.mark.parametrize("header", [None, "Bearer", "Bearer nonsense", "Basic abc", f"Bearer {ORGANISER}"])
def test_a_campaign_needs_a_seats_token(http, campaign, header):
    response = http.get(f"campaigns/{campaign.id}/state", headers={"Authorization": header} if header else {})
    assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")


def test_only_the_organiser_creates_campaigns(http, campaign, settings):
    def create(token):
        return http.post(
            "campaigns", json=new_campaign(), headers={"Authorization": f"Bearer {token}"}
        ).status_code

    assert (create("wrong"), create(campaign.seats["umpire"]["token"])) == (401, 403)
    settings.ORGANISER_TOKEN = ""
    assert create("") == 401


def test_no_token_reaches_another_campaign(http, campaign):
    from api.urls import of_a_campaign

    headers = bearer(Campaign(http).seats["umpire"]["token"])
    for route in of_a_campaign:
        for method in ("GET", "POST"):
            theirs, nobodys = (
                http.request(method, f"campaigns/{id}/{route.pattern}", headers=headers)
                for id in (campaign.id, uuid4())
            )
            assert (theirs.status_code, theirs.content) == (404, nobodys.content)


@pytest.mark.parametrize("seat", [TROMSO, RIFLES, "nato-staff", "hall", "pact-umpire"])
def test_nobody_else_acts_for_a_battlegroup(campaign, seat):
    attempts = [
        (allowed["type"], choice)
        for allowed in campaign.state(NORD)["allowed_actions"]
        for choice in allowed["choices"]
        if "battlegroup" in choice
    ]
    assert len(attempts) > 5
    for action, data in attempts:
        assert campaign.send(seat, action, data).status_code == 403
        assert campaign.send(seat, action, data, on_behalf_of=NORD).status_code == 403


@pytest.mark.parametrize("umpire", ["umpire", "nato-umpire"])
def test_an_umpire_acts_for_a_seat_and_the_event_names_both(campaign, umpire):
    receipt = campaign.act(
        umpire, "allocate_fighters", hour=1, squadrons={"e6": 15}, on_behalf_of="nato-staff"
    )
    (event,) = receipt["events"]
    assert (event["seat"], event["on_behalf_of"], event["data"]["side"]) == (umpire, "nato-staff", "nato")


@pytest.mark.parametrize(
    "way", [{"on_behalf_of": "pact-staff"}, {"side": "pact"}, {"on_behalf_of": "umpire", "side": "pact"}]
)
def test_an_umpire_with_a_side_cannot_act_for_the_other(campaign, way):
    assert (
        campaign.send("nato-umpire", "allocate_fighters", hour=1, squadrons={"e6": 15}, **way).status_code
        == 403
    )


def test_an_umpire_with_a_side_sees_only_that_sides_secrets(campaign):
    contest(campaign, "bodo", 1, 1)
    seen = {event["audience"] for event in campaign.events(seat="nato-umpire") if "type" in event}
    assert seen == {"everyone", "side:nato"}
    sides = campaign.view("nato-umpire")["sides"]
    assert (bool(sides["nato"]["aircraft"]), sides["pact"]["aircraft"]) == (True, {})


def test_an_umpire_sees_the_refusals_of_the_seats_it_speaks_for(campaign):
    for staff in ("pact-staff", "nato-staff"):
        campaign.send(staff, "allocate_fighters", hour=1, squadrons={"e6": 14})

    def refusals(seat):
        return [(each["number"], each["seat"]) for each in campaign.read(seat, "refusals")["refusals"]]

    assert refusals("umpire") == [(1, "pact-staff"), (2, "nato-staff")]
    assert refusals("nato-umpire") == refusals("nato-staff") == [(1, "nato-staff")]
    assert refusals(NORD) == refusals("hall") == []


def test_a_secret_is_face_down_until_the_campaign_ends(campaign):
    allocate(campaign, "nato", bodo=4)
    face_down = campaign.events(seat="pact-staff")[2]
    assert face_down.keys() == {"seq", "sealed", "digest", "hash"}
    campaign.act("umpire", "end_campaign")
    opened = campaign.events(seat="hall")[2]
    assert (opened["data"]["squadrons"]["bodo"], opened["digest"]) == (4, face_down["digest"])
    assert campaign.view("hall", as_of=3)["sides"]["nato"]["allocation"]["squadrons"]["bodo"] == 4


def test_an_umpire_with_a_side_cannot_open_the_enemys_secrets_by_ending_the_game(campaign):
    assert campaign.send("nato-umpire", "end_campaign").status_code == 403


def test_an_umpire_hands_out_no_seat_that_sees_more_than_it_does(campaign):
    def codes(seat):
        return {each["name"]: each["join_code"] for each in campaign.read(seat, "seats")["seats"]}

    assert codes("umpire") == {name: seat["join_code"] for name, seat in campaign.seats.items()}
    assert {campaign.seats[name]["side"] for name in codes("nato-umpire").keys() - {"hall"}} == {"nato"}
    assert campaign.get("nato-staff", "seats").status_code == 403


def latecomer(campaign, side):
    """Adds one, and returns that action's ID and the seat's card with a token."""
    group = {"id": "late", "name": "Late", "side": side, "table": "bjerkvik", "kind": "infantry"}
    added = campaign.act("umpire", "add_battlegroup", battlegroup={**group, "cv": 8, "breakpoint": 4})
    return added["id"], take_seat(campaign)


def take_seat(campaign):
    (card,) = [card for card in campaign.read("umpire", "seats")["seats"] if card["name"] == "late"]
    campaign.seats["late"] = card | campaign.http.post("join", json={"code": card["join_code"]}).json()
    return campaign.seats["late"]


def is_shut_out(campaign, card):
    state = campaign.http.get(f"campaigns/{campaign.id}/state", headers=bearer(card["token"]))
    joined = campaign.http.post("join", json={"code": card["join_code"]})
    return (state.status_code, joined.status_code) == (401, 404)


@pytest.mark.parametrize("how", ["void", "amend", "take_back"])
def test_a_seat_that_a_correction_takes_out_stops_working(campaign, how):
    added, card = latecomer(campaign, "nato")
    renamed = {
        "battlegroup": campaign.events("battlegroup_added")[0]["data"]["battlegroup"] | {"id": "other"}
    }
    if how == "take_back":
        campaign.act("umpire", "take_back", action=added)
    else:
        orders = {"void": [added]} if how == "void" else {"amend": {added: renamed}}
        campaign.act("umpire", "issue_ruling", orders, reason="A slip")
    assert is_shut_out(campaign, card)
    assert "late" not in [card["name"] for card in campaign.read("umpire", "seats")["seats"]]
    assert campaign.page("late").status_code == 401
    assert campaign.page("umpire", "?for=late").status_code == 403


def test_a_name_that_comes_back_brings_neither_its_holder_nor_the_other_sides_refusals(campaign):
    added, first = latecomer(campaign, "nato")
    campaign.send("late", "raise_dispute", action="unknown", complaint="A NATO secret")
    voided = campaign.act("umpire", "issue_ruling", reason="Wrong side", void=[added])["id"]
    added, second = latecomer(campaign, "pact")
    assert (is_shut_out(campaign, first), campaign.read("late", "refusals")["refusals"]) == (True, [])
    campaign.act("umpire", "issue_ruling", reason="Not so", void=[added], overturn=voided)
    assert (is_shut_out(campaign, first), is_shut_out(campaign, second)) == (True, True)
    assert take_seat(campaign)["side"] == campaign.state("late")["seat"]["side"] == "nato"
