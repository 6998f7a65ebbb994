"""The desk's routes, and its work against real processes."""

import csv
import io
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from tests.support import eventually
from tests.support.arctic import NORD, RIFLES, TROMSO
from tests.support.remote import Campaign, bearer


def messages(campaign, seat, *fields):
    found = campaign.read(seat, "messages")["messages"]
    return [tuple(each[field] for field in fields or ("from", "to", "text")) for each in found]


def test_a_seat_lists_what_it_has_sent_and_received_as_rulings_have_left_it(campaign):
    first = campaign.act(NORD, "send_message", to=[TROMSO], text="Hold")["id"]
    second = campaign.act(TROMSO, "send_message", to=["nato", "umpires"], text="Holding")["id"]
    both = [(NORD, [TROMSO], "Hold"), (TROMSO, ["nato", "umpires"], "Holding")]
    assert [messages(campaign, seat) for seat in (NORD, "umpire", "nato-staff", RIFLES)] == [
        both,
        both,
        both[1:],
        [],
    ]
    campaign.act(
        "umpire", "issue_ruling", reason="Wrong door", amend={first: {"to": [RIFLES]}}, void=[second]
    )
    assert (messages(campaign, TROMSO), messages(campaign, RIFLES)) == ([], [(NORD, [RIFLES], "Hold")])


def test_each_end_of_a_garbled_message_has_its_own_text(campaign):
    campaign.act("umpire", "change_settings", settings={"messages_via_umpire": True})
    garbled, lost = (
        campaign.act(NORD, "send_message", to=[TROMSO], text=text)["id"] for text in ("Hold", "Go")
    )
    campaign.act("umpire", "route_message", message=garbled, text="Fold")
    campaign.act("umpire", "route_message", message=lost, lost=True)
    assert [
        messages(campaign, seat, "text", "status", "arrived_as") for seat in (NORD, TROMSO, "umpire")
    ] == [
        [("Hold", "sent", None), ("Go", "sent", None)],
        [("Fold", "delivered", None)],
        [("Hold", "delivered", "Fold"), ("Go", "lost", None)],
    ]


def test_the_results_route(campaign):
    campaign.act("umpire", "award_points", side="pact", points=3, reason="Bodø")
    campaign.act("umpire", "end_campaign", winner="pact", reason="On points")
    results = campaign.read("hall", "results")
    assert [results[key] for key in ("points", "winner", "reason")] == [
        {"nato": 0, "pact": 3},
        "pact",
        "On points",
    ]


def test_the_precedent_search_finds_a_house_rule_and_the_rulings_under_it(campaign):
    campaign.act("umpire", "add_house_rule", {"id": "HR-1", "text": "Smoke blocks sight for one turn."})
    dispute = campaign.act(NORD, "raise_dispute", complaint="He cannot see me", rule="hr-1")["id"]
    ruling = campaign.act("umpire", "issue_ruling", reason="Quite so", dispute=dispute)["id"]
    for query, expected in (({"q": "smoke"}, 1), ({"rule": "hr-1"}, 1), ({"q": "mines"}, 0)):
        found = campaign.read(RIFLES, "rulings", **query)
        assert [each["id"] for each in (*found["rulings"], *found["house_rules"])] == [
            ruling,
            "HR-1",
        ] * expected


def test_a_removed_seat_is_shut_out_and_a_spectator_gets_in_after_the_end(campaign):
    campaign.act("umpire", "remove_seat", seat=NORD)
    joined = campaign.http.post("join", json={"code": campaign.seats[NORD]["join_code"]})
    assert (campaign.get(NORD, "state").status_code, joined.status_code) == (401, 404)
    campaign.act("umpire", "end_campaign")
    campaign.act("umpire", "add_seat", name="reporter", role="spectator")
    card = campaign.read("umpire", "seats")["seats"][-1]
    assert campaign.http.post("join", json={"code": card["join_code"]}).json()["seat"] == "reporter"


def test_the_umpire_commands_a_force_whose_seat_has_gone_until_it_is_withdrawn(campaign):
    campaign.start().act("umpire", "remove_seat", seat=NORD)
    assert (
        f"?for={NORD}" in campaign.page("umpire").text,
        "We fought this hour" in campaign.page("umpire", f"?for={NORD}").text,
    ) == (True, True)
    report = campaign.act("umpire", "report_combat", battlegroup=NORD, hour=1, on_behalf_of=NORD)["id"]
    campaign.act("umpire", "issue_ruling", reason="As it was", amend={report: {"hour": 1}})
    campaign.act("umpire", "withdraw_force", seat=NORD)
    assert f"?for={NORD}" not in campaign.page("umpire").text


def test_markup_and_formulas_stay_text(campaign):
    text = '=HYPERLINK("x");@SUM(1)\n<script>alert(1)</script>{{ 7|add:7 }}'
    campaign.act("umpire", "send_message", to=["everyone"], text=text)
    assert messages(campaign, NORD, "text") == [(text,)]
    for path in ("", "messages", "hall", "audit", "report"):
        page = campaign.page(NORD, path).text
        assert ("&lt;script&gt;alert(1)&lt;/script&gt;{{ 7|add:7 }}" in page, "<script>alert" in page) == (
            True,
            False,
        )
    sheet = campaign.get(NORD, "events.csv").text
    for separator in ",;":
        cells = (cell for row in csv.reader(io.StringIO(sheet), delimiter=separator) for cell in row)
        assert not [cell for cell in cells if cell.startswith(("=", "@"))]


def test_a_flood_of_messages_is_slowed_and_holds_up_no_game_action(campaign, monkeypatch):
    monkeypatch.setattr("api.throttles.time.monotonic", lambda: 1.0)
    campaign.start()
    flood = [
        {"id": str(uuid4()), "type": "send_message", "data": {"to": ["nato"], "text": "Hi"}}
        for _ in range(40)
    ]
    fought = {"id": str(uuid4()), "type": "report_combat", "data": {"battlegroup": NORD, "hour": 1}}
    batch = campaign.request("POST", NORD, "actions/batch", json={"actions": [*flood, fought, flood[0]]})
    assert [each["code"] for each in batch.json()["receipts"]] == [None] * 30 + ["too_fast"] * 10 + [None] * 2
    slowed = campaign.request("POST", NORD, "actions", json=flood[-1])
    assert (slowed.status_code, slowed.headers["Retry-After"]) == (429, "1")
    campaign.act(NORD, "roll_dice", roll="d6")
    campaign.act(TROMSO, "send_message", to=[NORD], text="Enough")
    monkeypatch.setattr("api.throttles.time.monotonic", lambda: 2.0)
    assert campaign.request("POST", NORD, "actions", json=flood[-1]).status_code == 201


def test_a_courier_and_a_sitting_survive_a_restart(deployment):
    campaign = Campaign(deployment.start().http)
    campaign.act(NORD, "send_message", to=[TROMSO], text="Hold", after_seconds=1)
    deployment.kill()
    deployment.start()
    assert messages(campaign, TROMSO) == []
    soon = datetime.now(UTC) + timedelta(seconds=1)
    sitting = {"from": soon.isoformat(), "until": (soon + timedelta(hours=1)).isoformat()}
    campaign.act("umpire", "set_schedule", sittings=[sitting])
    assert eventually(lambda: messages(campaign, TROMSO)) == [(NORD, [TROMSO], "Hold")]
    sitting["until"] = (datetime.now(UTC) + timedelta(seconds=1)).isoformat()
    campaign.act("umpire", "set_schedule", sittings=[sitting])
    eventually(lambda: campaign.state()["clock"]["status"] == "paused")


def test_the_umpire_sees_who_is_connected_and_who_has_acted_and_none_of_it_is_logged(deployment):
    campaign = Campaign(
        deployment.start().http, seats={"nato-umpire": {"role": "umpire", "side": "nato"}}
    ).start()

    def those(fact, umpire="umpire"):
        return [each["seat"] for each in campaign.read(umpire, "presence")["seats"] if each[fact]]

    campaign.act(RIFLES, "report_combat", battlegroup=RIFLES, hour=1)
    campaign.act(NORD, "roll_dice", roll="d6", private=True)
    last = campaign.act(TROMSO, "send_message", to=["everyone"], text="Tea?")["checkpoint"]["seq"]
    assert (those("acted"), those("acted", "nato-umpire")) == ([NORD, RIFLES], [])
    with deployment.http.stream(
        "GET", f"campaigns/{campaign.id}/stream", headers=bearer(campaign.seats[NORD]["token"])
    ):
        assert eventually(lambda: those("connected")) == [NORD]
    eventually(lambda: not those("connected"))
    assert (campaign.state()["seq"], campaign.get(NORD, "presence").status_code) == (last, 403)
    campaign.bell()
    assert those("acted") == []
