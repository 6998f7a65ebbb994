"""What the builder's scripts ask of the server."""

from uuid import uuid4

import pytest

from tests.support import ORGANISER
from tests.support.remote import bearer

HOME = "http://testserver/builder/homebrew"


@pytest.fixture
def draft(http):
    http.headers.update(bearer(ORGANISER))
    return f"{HOME}/{http.post(f'{HOME}/drafts', json={'example': 'salt-road'}).json()['id']}"


def save(http, draft, after, sheets):
    revision = str(uuid4())
    return revision, http.post(
        f"{draft}/sheets", json={"after": after, "revision": revision, "sheets": sheets}
    )


def test_a_draft_takes_the_organisers_token_and_its_pages_hold_none_of_it(http, draft):
    del http.headers["Authorization"]
    asked = [http.get(f"{draft}/{route}") for route in ("sheets", "file", "campaign")]
    asked += [http.post(f"{draft}/{route}", json={}) for route in ("sheets", "deletion", "moves", "bots")]
    asked += [http.get(f"{HOME}/drafts"), http.post(f"{HOME}/drafts"), http.post(f"{HOME}/workbook")]
    assert {response.status_code for response in asked} == {401}
    assert ["Lancers" in http.get(page).text for page in (draft, f"{draft}/rehearsal")] == [False, False]


def test_a_save_follows_only_what_its_tab_has_seen_or_sent(http, draft):
    first = http.get(f"{draft}/sheets").json()["revision"]
    unanswered, _ = save(http, draft, [first], {"sides": [{"name": "A"}]})
    assert save(http, draft, [first], {"sides": [{"name": "Other tab"}]})[1].status_code == 409
    assert save(http, draft, [first, unanswered], {"sides": [{"name": "AB"}]})[1].status_code == 200
    assert http.get(f"{draft}/sheets").json()["sheets"] == {"sides": [{"name": "AB"}]}


def test_each_fault_names_its_cell_past_blank_rows_and_a_faulty_draft_cannot_start(http, draft):
    sheets = {
        "sides": [{"name": "North"}, {}, {"name": "South", "toll": "1", "colour": "mauve"}],
        "areas": [
            {"name": "Keep", "x": "left", "owner": "Nobody"},
            {"name": "Ford", "x": "1", "y": "999999999999"},
        ],
        "links": [{"from": "Keep"}, {"from": "Keep", "to": "Ford", "cost": "1 +"}],
    }
    review = save(http, draft, [http.get(f"{draft}/sheets").json()["revision"]], sheets)[1].json()
    assert {(each["sheet"], each["row"], each["column"]) for each in review["faults"]} == {
        ("sides", 2, "colour"),
        ("areas", 0, "x"),
        ("areas", 0, "owner"),
        ("links", 0, "to"),
        ("links", 1, "cost"),
        ("forces", None, None),
    }
    assert (review["sketch"].count("data-area="), http.get(f"{draft}/campaign").status_code) == (2, 400)


def test_a_rehearsal_tells_which_moves_the_rules_refuse(http, draft):
    moves = [
        {"seat": seat, "type": "order_move", "data": {"force": "lancers", "to": to, "hour": 1}}
        for seat, to in (("lancers", "wells"), ("lancers", "atlantis"), ("gone", "wells"))
    ]
    played = http.post(
        f"{draft}/moves", json={"seat": "lancers", "dice": str(uuid4()), "moves": moves}
    ).json()
    assert [why and why[:16] for why in played["refusals"]] == [None, "There is no area", "There is no seat"]
    assert "Ordered to Wells" in played["html"]
