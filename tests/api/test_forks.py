"""Forks, campaigns loaded from elsewhere, and the record of which release decided what."""

import io
from random import Random

import pytest

from campaigns import models
from rules import registry
from rules.engine.log.findings import Unsound
from rules.engine.log.verification import Verifier
from rules.registry import installed
from rules.testing.random_play import random_ruling
from tests.support import ORGANISER, playing_umpires
from tests.support.arctic import NORD, allocate, fight, group, order
from tests.support.forgery import proved
from tests.support.random_play import busy_seats, random_move
from tests.support.remote import Campaign, bearer


def made(http, response):
    assert response.status_code == 201, response.text
    campaign = Campaign.__new__(Campaign)
    campaign.http, campaign.id, campaign.seats = http, response.json()["id"], response.json()["seats"]
    return campaign


def fork(parent, seat="umpire", **body):
    return made(parent.http, parent.request("POST", seat, "forks", json=body))


def lines_of(campaign, seat="umpire"):
    return campaign.get(seat, "export").text.splitlines()


def load(http, lines, token=ORGANISER):
    return http.post("imports", content="\n".join(lines), headers=bearer(token))


def play(campaign, random, moves):
    for move in range(moves):
        campaign.act(*random_move(campaign, random, busy_seats(campaign.seats), at_desk=move % 7 == 6))
        if move % 5 == 4:
            campaign.send("umpire", "issue_ruling", random_ruling(random, campaign.events()))


@pytest.mark.slow
@pytest.mark.parametrize("ruleset", installed())
def test_a_fork_of_any_moment_plays_on_and_is_proved_by_itself(http, ruleset):
    parent, random = Campaign(http, ruleset).start(), Random(1)
    play(parent, random, 30)
    for as_of in random.sample(range(1, parent.state()["seq"]), 3):
        child = fork(parent, as_of=as_of)
        origin = child.events("campaign_created")[0]["data"]["forked_from"]
        assert (origin["campaign"], origin["seq"] >= as_of) == (parent.id, True)
        assert child.view(as_of=origin["seq"]) == parent.view(as_of=origin["seq"])
        play(child, random, 10)
        child = fork(child)
        child.act("umpire", "end_campaign")
        assert proved(lines_of(child)).checked_to == child.state()["seq"]


def test_it_has_its_own_seats_keys_and_dice_and_the_parent_only_notes_it(campaign):
    fight(campaign.start(), hours=2)
    before, view = campaign.events(), campaign.view()
    child = fork(campaign, name="What if")
    (note,) = campaign.events(seat="hall")[len(before) :]
    assert (note["type"], "“What if”" in note["text"], campaign.view()) == ("fork_made", True, view)
    assert (child.view(), child.state()["name"], child.state()["clock"]["status"]) == (
        view,
        "What if",
        "paused",
    )
    assert child.seats.keys() == campaign.seats.keys()
    assert child.http.get(
        f"campaigns/{child.id}/state", headers=bearer(campaign.seats[NORD]["token"])
    ).is_error
    ours, theirs = (each.events()[0]["data"] for each in (child, campaign))
    assert all(ours[name] != theirs[name] for name in ("id", "public_key", "seed_hash"))
    rolls = [each.act(NORD, "roll_dice", roll="40d6")["events"][0]["dice"][0] for each in (child, campaign)]
    assert (rolls[0]["label"] == rolls[1]["label"], rolls[0]["faces"] == rolls[1]["faces"]) == (True, False)
    child.act("umpire", "end_campaign")
    assert models.Campaign.objects.get(pk=campaign.id).dice_seed not in "".join(lines_of(child))


def test_in_play_it_is_for_a_neutral_umpire_and_keeps_the_sides_secrets(http):
    parent = Campaign(http, seats=playing_umpires()).start()
    allocate(parent, "pact", bodo=3)
    for seat in (NORD, "hall", "nato-umpire"):
        assert parent.request("POST", seat, "forks", json={}).status_code == 403
    assert parent.request("POST", "umpire", "forks", json={"as_of": 99}).status_code == 400
    assert parent.events("fork_made") == []
    child = fork(parent)
    assert child.view("nato-staff")["sides"]["pact"]["allocation"] is None
    assert Verifier(lambda: lines_of(child, NORD), io.BytesIO()).verify().face_down == 1
    allocate(child, "nato", bodo=1)
    assert len(child.events("allocations_revealed")) == 1


def test_next_years_starts_from_this_years_end_which_is_left_alone(http):
    parent = Campaign(http, seats=playing_umpires()).start()
    loss = order(parent, "report_losses", vehicles=2)["id"]
    parent.act("umpire", "end_campaign", winner="nato")
    before, child = lines_of(parent), fork(parent, "nato-umpire")
    assert (lines_of(parent), group(child)["losses"]["vehicles"]) == (before, 2)
    assert child.read(NORD, "results")["winner"] is None
    assert child.send(NORD, "report_losses", id=loss, battlegroup=NORD, vehicles=2).status_code == 409
    child.act("umpire", "resume_clock")


def test_a_ruling_in_a_fork_keeps_the_dice_that_it_inherited(campaign):
    fight(campaign.start(), hours=3)
    fought, faces = (
        campaign.events("combat_reported")[0]["action"],
        order(campaign, "roll_command")["events"][0]["dice"],
    )
    child = fork(campaign)
    child.act("umpire", "issue_ruling", reason="It did not fight", void=[fought])
    (roll,) = child.read("umpire", "events", type="command_rolled", history="corrected")["events"]
    assert (roll["correction"]["how"], roll["dice"]) == ("recalculated", faces)
    child.act("umpire", "end_campaign")
    assert proved(lines_of(child)).unsettled == []


def test_a_fork_cannot_claim_a_past_that_its_parent_did_not_have(campaign, monkeypatch):
    order(campaign.start(), "report_losses", vehicles=2)
    monkeypatch.setattr("campaigns.forks.entries.hash_at", lambda *_: "0" * 64)
    child = fork(campaign)
    monkeypatch.undo()
    with pytest.raises(Unsound, match=r"^Entry 3: .* not those of the parent"):
        proved(lines_of(child))


def test_a_finished_campaign_is_loaded_elsewhere_to_read_and_to_fork(laptop, campaign):
    play(campaign.start(), Random(2), 20)
    elsewhere = laptop.start().http
    assert load(elsewhere, lines_of(campaign)).json()["code"] == "not_ended"
    campaign.act("umpire", "end_campaign")
    lines = lines_of(campaign)
    for damaged, told in (
        (lines[:-1], "cut off"),
        (["a shopping list"], "not a Watchkeeper export"),
        ([], "empty"),
    ):
        assert told in load(elsewhere, damaged).json()["detail"]
    assert load(elsewhere, lines, "wrong").status_code == 401
    copy = made(elsewhere, load(elsewhere, lines))
    assert load(elsewhere, lines).json()["detail"] == "That campaign is here already."
    assert (lines_of(copy), copy.view(), copy.state()["allowed_actions"]) == (lines, campaign.view(), [])
    for moment in ({"as_of": 9}, {"as_of": 9, "history": "corrected"}):
        assert copy.view(**moment) == campaign.view(**moment)
    assert copy.send("umpire", "award_points", side="nato", points=1, reason="Late").status_code == 422
    assert proved(lines_of(fork(copy))).unsettled == []
    assert laptop.run("watchkeeper", "backup", "all.zip").returncode == 0


def test_a_campaign_says_which_release_decides_it_and_notes_an_upgrade(campaign, monkeypatch):
    first = registry.RELEASE
    campaign.start()
    monkeypatch.setattr(registry, "RELEASE", "99.0.0")
    for _ in range(2):
        order(campaign, "roll_command")
    assert [each["data"] for each in campaign.events("release_changed")] == [{"release": "99.0.0"}]
    assert proved(lines_of(campaign)).releases == [first, "99.0.0"]
