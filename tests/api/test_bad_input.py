import json
import re
from uuid import uuid4

import pytest

from rules.values import PATTERNS
from tests.support import ORGANISER, new_campaign
from tests.support.remote import Campaign, bearer


def allocation(data=None, **envelope):
    data = {"side": "nato", "hour": 1, "squadrons": {"bodo": 15}} | (data or {})
    return json.dumps({"id": str(uuid4()), "type": "allocate_fighters", "data": data} | envelope)


BAD_ACTIONS = {
    "malformed JSON": ('{"id": ', 400, "body"),
    "no body": ("", 400, "body"),
    "a list": ("[]", 400, "body"),
    "not Unicode": (b'{"id": "\xff"}', 400, "UTF-8"),
    "half a surrogate": ('{"id": "\\ud800"}', 400, "body"),
    "deep nesting": ('{"data": {"a": ' + "[" * 50_000 + "]" * 50_000 + "}}", 400, "recursion"),
    "nesting just inside the parser's limit": (
        allocation({"hour": json.loads("[" * 190 + "]" * 190)}),
        400,
        "data.hour",
    ),
    "a key given twice": (allocation().replace('"bodo"', '"bodo": 5, "bodo"'), 400, "data.squadrons.bodo"),
    "an ID of the system": (allocation(id="timer_ran_out-3"), 400, "id"),
    "an unknown action": (allocation(type="win"), 400, "type"),
    "a system action": (allocation(type="logistics_tick"), 400, "type"),
    "an unknown field": (allocation(colour="red"), 400, "colour"),
    "an unknown field in the data": (allocation({"colour": "red"}), 400, "data.colour"),
    "text for a number": (allocation({"hour": "1"}), 400, "data.hour"),
    "true for a number": (allocation({"hour": True}), 400, "data.hour"),
    "not a number": (allocation({"hour": float("nan")}), 400, "data.hour"),
    "a negative number": (allocation({"squadrons": {"bodo": 16, "e6": -1}}), 400, "data.squadrons.e6"),
    "a huge number": (allocation({"hour": 10**400}), 400, "data.hour"),
    "NUL in a key": (allocation({"squadrons": {"bo\0do": 15}}), 400, "data.squadrons"),
    "NUL in a seat": (allocation(on_behalf_of="a\0"), 400, "on_behalf_of"),
    "a seventh face": (allocation(dice=[7]), 400, "dice.0"),
    "a time with no zone": (allocation(occurred_at="2026-05-09T10:00:00"), 400, "occurred_at"),
    "a time at the edge of the calendar": (
        allocation(occurred_at="0001-01-01T00:00:00+10:00"),
        400,
        "occurred_at",
    ),
    "an unknown seat": (allocation(on_behalf_of="nobody"), 422, "seat 'nobody'"),
    "an unknown side": (allocation({"side": "sweden"}), 422, "side 'sweden'"),
    "an unknown sector": (allocation({"squadrons": {"oslo": 15}}), 422, "sector 'oslo'"),
    "an unknown hour": (allocation({"hour": 99}), 422, "hour 99"),
    "a squadron short": (allocation({"squadrons": {"bodo": 14}}), 422, "14 of 15 squadrons"),
}


@pytest.mark.parametrize("case", BAD_ACTIONS)
def test_a_bad_action_names_its_fault_and_adds_no_event(campaign, case):
    body, status, named = BAD_ACTIONS[case]
    response = campaign.request("POST", "umpire", "actions", content=body)
    assert (response.status_code, response.headers["Content-Type"]) == (status, "application/problem+json")
    assert named in response.json()["detail"]
    assert campaign.state()["seq"] == 1


@pytest.mark.parametrize(
    "query",
    [
        {"as_of": 0},
        {"as_of": 2},
        {"as_of": "x"},
        {"as_of": 10**30},
        {"asof": 1},
        {"at": "yesterday"},
        {"at": "2000-01-01T00:00:00Z"},
        {"at": "\0"},
        {"at": "2999-01-01T00:00:00Z", "as_of": 1},
    ],
)
def test_a_bad_moment_names_its_parameter(campaign, query):
    response = campaign.get("umpire", "state", **query)
    assert (response.status_code, response.json()["errors"][0]["field"]) == (400, next(iter(query)))


def test_a_faulty_scenario_reports_all_its_faults_at_once(http):
    body = new_campaign()
    groups = body["scenario"]["battlegroups"]
    groups[0]["id"], groups[1]["side"], groups[2]["table"], groups[3]["table"] = (
        "hall",
        "sweden",
        "oslo",
        "kola",
    )
    groups.append(groups[5])
    response = http.post("campaigns", json=body, headers=bearer(ORGANISER))
    assert [fault["field"] for fault in response.json()["errors"]] == [
        "scenario.battlegroups",
        "scenario.battlegroups.0.id",
        "scenario.battlegroups.1.side",
        "scenario.battlegroups.2.table",
        "scenario.battlegroups.3.table",
    ]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        (new_campaign() | {"ruleset": "chess"}, "ruleset"),
        (new_campaign() | {"name": "a\0b"}, "name"),
        (new_campaign(hour_seconds=0), "scenario.hour_seconds"),
        (new_campaign(seats={"hall": {"role": "umpire"}}), "seats.hall"),
        (new_campaign(seats={"spy": {"role": "umpire", "side": "sweden"}}), "seats.spy.side"),
    ],
)
def test_a_bad_campaign_names_its_field(http, body, field):
    response = http.post("campaigns", json=body, headers=bearer(ORGANISER))
    assert (response.status_code, response.json()["errors"][0]["field"]) == (400, field)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_scenario_saved_by_notepad_is_read(http, encoding):
    body = json.dumps(new_campaign() | {"name": "Tromsø"}, ensure_ascii=False).encode(encoding)
    created = http.post("campaigns", content=body, headers=bearer(ORGANISER)).json()
    state = http.get(f"campaigns/{created['id']}/state", headers=bearer(created["seats"]["hall"]["token"]))
    assert state.json()["name"] == "Tromsø"


@pytest.mark.parametrize(("method", "route", "status"), [("GET", "health/", 404), ("DELETE", "health", 405)])
def test_a_wrong_route_or_method_is_a_problem_too(http, method, route, status):
    response = http.request(method, route)
    assert (response.json()["status"], response.headers["Content-Type"]) == (
        status,
        "application/problem+json",
    )


def test_a_key_that_is_given_twice_is_named_by_every_reader(campaign, http):
    twice = allocation().replace('"bodo"', '"bodo": 5, "bodo"')
    batch = campaign.request(
        "POST", "umpire", "actions/batch", content=f'{{"actions": [{twice}, {allocation()}]}}'
    )
    refused, accepted = batch.json()["receipts"]
    assert (refused["detail"], accepted["status"]) == (
        "data.squadrons.bodo: it is given twice; keep one.",
        "accepted",
    )
    body = json.dumps(new_campaign()).replace('"cv"', '"cv": 5, "cv"', 1)
    for response, named in (
        (
            campaign.request("POST", "umpire", "actions/batch", content='{"actions": [], "actions": []}'),
            "actions",
        ),
        (
            campaign.request("POST", "umpire", "rulings/preview", content='{"void": ["a"], "void": []}'),
            "void",
        ),
        (campaign.request("GET", "umpire", "state?as_of=1&as_of=2"), "as_of"),
        (
            http.post("campaigns", content=body, headers=bearer(ORGANISER)),
            "scenario.battlegroups.0.cv (Brigade Nord)",
        ),
    ):
        assert (response.status_code, response.json()["detail"]) == (
            400,
            f"{named}: it is given twice; keep one.",
        )


def test_no_fault_is_told_as_a_regular_expression(http):
    found = re.findall(r'"pattern": ("(?:[^"\\]|\\.)*")', http.get("schema").text)
    assert len(found) > 100
    assert set(map(json.loads, found)) <= PATTERNS.keys()


@pytest.mark.parametrize("odd", ["charset*=unknown''%ff", "charset*=utf-8''%00", "charset=hex"])
def test_no_route_minds_what_follows_the_content_type(laptop, odd):
    campaign, kind = Campaign(laptop.start().http), {"Content-Type": f"application/json; {odd}"}
    headers, path = kind | bearer(campaign.seats["umpire"]["token"]), f"campaigns/{campaign.id}"
    answers = (
        laptop.http.post(f"{path}/actions", content=allocation(), headers=headers),
        laptop.http.get(f"{path}/state", params={"as_of": 1}, headers=headers),
        laptop.http.get(f"{laptop.url}/join", headers=kind, follow_redirects=True),
    )
    assert [each.status_code for each in answers] == [201, 200, 200]
