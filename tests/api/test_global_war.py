"""Hidden fleets, and rulings that reach later war entry, over HTTP."""

import io

import pytest

from rules.engine.log.verification import Verifier
from tests.api.test_secrecy import Twins
from tests.support.global_war import ALLIES, AXIS, fleet, german, nations, soviet
from tests.support.remote import Campaign

FLEETS = {
    "home": fleet("commonwealth", "atlantic", surface_a=1, surface_b=2),
    "escorts": fleet("commonwealth", "atlantic", surface_b=1),
    "raider": fleet("germany", "kiel", submarine=2),
}


def both(twins, seat, action, data, other=None, dice=()):
    sent = twins.send(seat, action, {"turn": 1, **data}, {"turn": 1, **(other or data)}, dice=(dice, dice))
    assert [response.status_code for response in sent] == [201, 201], sent[0].text


@pytest.mark.slow
def test_where_the_carrier_is_stays_hidden_until_it_is_spotted(http, wall_clock):
    """GW-12"""
    twins = Twins(http, "global-war", fleets={**FLEETS, "wolves": fleet("germany", "kiel", asw=1)}, stacks={})
    for phase in ("naval", "air", "land", "combat", "production"):
        both(twins, AXIS, "end_phase", {"side": "axis", "phase": phase})
    shift = {"fleet": "home", "to": "escorts"}
    both(
        twins,
        ALLIES,
        "transfer_ships",
        shift | {"ships": {"surface_a": 1}},
        shift | {"ships": {"surface_b": 1}},
    )
    split = {"fleet": "escorts", "to": "decoy"}
    both(
        twins, ALLIES, "split_fleet", split | {"ships": {"surface_a": 1}}, split | {"ships": {"surface_b": 1}}
    )
    for key in ("home", "escorts", "decoy"):
        both(twins, ALLIES, "move_fleet", {"fleet": key, "to": "london"})
    for phase in ("naval", "air", "land", "combat", "production"):
        both(twins, ALLIES, "end_phase", {"side": "allies", "phase": phase})

    # In one campaign the decoy is a carrier that could strike at the raider, and in the other it is not.
    both(
        twins, AXIS, "move_fleet", {"turn": 2, "fleet": "raider", "through": ["north-sea"], "to": "atlantic"}
    )
    assert twins.pair[0].view(ALLIES)["awaited"] != twins.pair[1].view(ALLIES)["awaited"]
    twins.assert_no_attempt_tells("allies")
    both(twins, ALLIES, "intercept", {"turn": 2, "engagement": "raider"})
    search = {"turn": 2, "fleet": "raider", "target": "decoy"}
    both(twins, AXIS, "attack_fleet", search, dice=[3])
    for outsider in twins.outsiders("allies"):
        twins.assert_hidden_from(outsider)

    missed = twins.first.events("search_rolled")[0]["action"]
    peek = {"reason": "What if", "dice": {missed: [1]}}
    previews = [twin.request("POST", "axis-umpire", "rulings/preview", json=peek) for twin in twins.pair]
    assert [response.status_code for response in previews] == [403, 403]

    both(twins, AXIS, "attack_fleet", search, dice=[2])
    seen = [twin.view(AXIS)["fleets"] for twin in twins.pair]
    assert [fleets["decoy"]["ships"] for fleets in seen] == [{"surface_a": 1}, {"surface_b": 1}]
    assert [fleets["home"]["ships"] for fleets in seen] == [None, None]


@pytest.mark.slow
def test_which_ships_are_maintained_is_hidden(http, wall_clock):
    """GW-12"""
    twins = Twins(http, "global-war")
    allocation = {"nation": "germany", "stacks": {"ruhr": {"mechanized": 6}}}
    surface, submarines = {"high-seas": {"surface_b": 2}}, {"u-boats": {"submarine": 2}}
    both(
        twins,
        AXIS,
        "allocate_maintenance",
        allocation | {"fleets": surface},
        allocation | {"fleets": submarines},
    )
    for outsider in twins.outsiders("axis"):
        twins.assert_hidden_from(outsider)


def play_until(war, side, phase, turn):
    while ((now := war.view())["side"], now["phase"], now["turn"]) != (side, phase, turn):
        option = now["awaited"][0]["options"][0]
        war.act("umpire", option["type"], option["data"], [1] if option["type"] == "counterattack" else [])


@pytest.mark.parametrize(("nation", "other_losses"), [("ussr", 9), ("usa", 6)])
def test_voiding_an_early_battle_undoes_the_later_war_entry(http, nation, other_losses):
    """GW-14, GW-15: with the battle's 4, the losses are 13 for the USSR and 10 for the US."""
    stacks = {
        "ruhr": german(infantry=10),
        "metz": {nation: {"infantry": 3, "fort": 2}},
        "oslo": {nation: {"infantry": 10}},
        "moscow": soviet(infantry=1),
    }
    war = Campaign(
        http, "global-war", stacks=stacks, fleets={}, nations=nations(**{nation: {"war": "limited"}})
    )
    play_until(war, "axis", "combat", 1)
    battle = war.act(AXIS, "declare_attack", turn=1, hex="metz", stacks={"ruhr": german(infantry=10)})["id"]
    war.act(AXIS, "close_attacks", turn=1)
    war.act(AXIS, "roll_attack", dice=[4], turn=1, hex="metz")
    war.act(ALLIES, "take_losses", turn=1, hex="metz", units={nation: {"infantry": 2, "fort": 2}})
    play_until(war, "axis", "production", 1)
    war.act(ALLIES, "report_losses", turn=1, nation=nation, hex="oslo", units={"infantry": other_losses})
    play_until(war, "axis", "naval", 2)
    if nation == "ussr":
        war.act(ALLIES, "enter_war", turn=2, nation="ussr", war="full")
    play_until(war, "axis", "naval", 3)
    before = war.view()
    assert before["nations"][nation]["war"] == "full"

    ruling = {"reason": "The Ruhr was out of supply", "void": [battle]}
    preview = war.request("POST", "umpire", "rulings/preview", json=ruling).json()
    (entry,) = [each for each in preview["affected"] if each["type"] == "review_war_entry"]
    assert (entry["effect"], preview["broken"]) == ("recalculated", [])
    assert "stays in limited war" in entry["after"][0]
    assert {"path": f"nations.{nation}.war", "before": "full", "after": "limited"} in preview["differences"]
    assert f"{nation.upper()} is in limited war, not in full war." in preview["instructions"]

    issued = war.act("umpire", "issue_ruling", ruling, preview=preview["digest"])["id"]
    ledger = war.view()["nations"][nation]
    assert (ledger["war"], ledger["lost"]) == ("limited", other_losses)
    assert ledger["capacity"] == {"ussr": 7, "usa": 12}[nation]
    assert {key: stack["units"] for key, stack in war.view()["stacks"].items() if key != "oslo"} == {
        key: units for key, units in stacks.items() if key != "oslo"
    }
    war.act("umpire", "issue_ruling", reason="It was in supply", overturn=issued)
    assert war.view() == before
    war.act("umpire", "end_campaign")
    lines = war.get("umpire", "export").text.splitlines()
    assert Verifier(lambda: lines, io.BytesIO()).verify().corrections > 0


def test_a_landing_is_offered_whatever_the_hidden_fleets_off_the_coast_hold(http, wall_clock):
    """GW-5, GW-12"""
    fleets = {
        "cover": fleet("germany", "north-sea", submarine=1),
        "home": fleet("commonwealth", "london", surface_a=1, surface_b=2),
    }
    stacks = {"kiel": german(infantry=3), "london": {"commonwealth": {"infantry": 1}}}
    twins = Twins(http, "global-war", fleets=fleets, stacks=stacks)
    for phase in ("naval", "air", "land"):
        both(twins, AXIS, "end_phase", {"side": "axis", "phase": phase})
    split = {"fleet": "home", "to": "decoy"}
    both(
        twins, ALLIES, "split_fleet", split | {"ships": {"surface_a": 1}}, split | {"ships": {"surface_b": 1}}
    )
    twins.assert_hidden_from(AXIS)
    offers = {each["type"]: each["choices"] for each in twins.first.state(AXIS)["allowed_actions"]}
    assert offers["declare_attack"] == [{"turn": 1, "hex": "london", "stacks": {"kiel": german(infantry=3)}}]
    both(twins, AXIS, "declare_attack", offers["declare_attack"][0])
