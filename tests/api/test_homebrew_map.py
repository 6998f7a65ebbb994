"""The Salt Road's worked example, and the map's pictures, over HTTP."""

import io
from hashlib import sha256

import pytest
from PIL import Image

from campaigns import pictures
from tests.support import ORGANISER
from tests.support.homebrew import picture, shipped
from tests.support.remote import Campaign, bearer

MARCHING = ("royal-column", "lancers", "free-company")


def test_the_salt_road_as_it_is_worked(http):
    game = Campaign(http, "homebrew", **shipped("salt-road")).start()

    def standing():
        view = game.view()
        forces = [(view["forces"][key]["area"], view["forces"][key]["values"]["water"]) for key in MARCHING]
        return forces, [side["values"]["points"] for side in view["sides"].values()]

    def owner(area):
        return game.view("hall")["areas"][area]["owner"]

    for force in MARCHING:
        game.act(force, "order_move", force=force, to="wells", hour=1)
    game.bell()
    assert standing() == ([("ford", 3), ("wells", 3), ("oasis", 3)], [3, 3, 1])
    assert (owner("ford"), owner("wells")) == ("crown", None)
    seats = ("league-staff", "raiders", "hall")
    assert [game.view(seat)["forces"]["lancers"].get("area") for seat in seats] == ["wells", "wells", None]
    assert not game.view()["forces"]["relief-column"]["on_map"]

    game.bell()
    view = game.view()
    assert standing() == ([("wells", 3)] * 3, [6, 6, 2])
    assert [(each["area"], each["forces"], each["table"]) for each in view["battles"]] == [
        ("wells", ["free-company", "lancers", "royal-column"], "Desert")
    ]
    assert (owner("wells"), [view["forces"][key]["values"]["supplied"] for key in MARCHING]) == (
        None,
        [True] * 3,
    )
    assert [view["forces"]["relief-column"][key] for key in ("on_map", "area")] == [True, "mines"]

    game.act("free-company", "press", button="report-losses", hour=3, inputs={"losses": 3})
    assert game.view("free-company")["forces"]["free-company"]["values"]["strength"] == 4
    game.act("umpire", "report_battle", area="wells", winner="crown")
    assert (standing()[0], owner("wells")) == ([("wells", 2), ("wells", 2), ("mines", 2)], "crown")

    game.bell()
    assert standing()[1][:2] == [12, 9]
    game.bell()
    assert game.state()["desk"]["results"]["winner"] is None
    game.bell()
    assert (standing()[1][0], game.state("hall")["desk"]["results"]["winner"]) == (24, "crown")


def test_the_audit_shows_another_seats_map_only_once_the_campaign_has_ended(http):
    game = Campaign(http, "homebrew", **shipped("salt-road")).start()
    start = game.state()["seq"]

    def shows_lancers(seat, eyes):
        page = game.page(seat, f"audit?as_of={start}&seen_by={eyes}")
        return page.status_code, 'data-forces="lancers"' in page.text

    assert [shows_lancers("raiders", "crown-staff"), shows_lancers("umpire", "raiders")] == [
        (403, False),
        (200, False),
    ]
    game.act("umpire", "end_campaign")
    assert [shows_lancers("raiders", eyes) for eyes in ("", "crown-staff", "raiders")] == [
        (200, True),
        (200, True),
        (200, False),
    ]


def upload(http, content, token=ORGANISER):
    return http.post("pictures", content=content, headers=bearer(token))


@pytest.mark.parametrize("kind", pictures.FORMATS)
def test_a_picture_is_kept_under_its_hash_with_nothing_but_its_pixels(http, kind):
    kept = upload(http, picture(kind, (6000, 30)) + b"<script>alert(1)</script>").json()
    served = http.get(f"pictures/{kept['hash']}")
    assert (kept["width"], kept["height"], sha256(served.content).hexdigest()) == (3000, 15, kept["hash"])
    assert (served.headers["Content-Type"], b"script" in served.content) == ("image/webp", False)
    assert Image.open(io.BytesIO(served.content)).size == (3000, 15)


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (
            b'<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>',
            "an SVG can hold scripts",
        ),
        (b"Name,Side", "this is no picture"),
        (picture("PNG")[:200], "is damaged"),
        (picture("PNG", (8000, 8000), "1"), "over the limit of 50,000,000 pixels"),
    ],
    ids=["svg", "text", "cut short", "huge"],
)
def test_what_is_no_fit_picture_is_refused(http, content, why):
    refused = upload(http, content)
    assert (refused.status_code, why in refused.json()["detail"]) == (400, True)


def test_only_the_organiser_adds_a_picture(http):
    assert (upload(http, picture(), "guess").status_code, http.get(f"pictures/{'0' * 64}").status_code) == (
        401,
        404,
    )
