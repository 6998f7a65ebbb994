from tests.support import playing_umpires
from tests.support.arctic import NORD, RIFLES, TROMSO, contest, small_decks
from tests.support.desk import desk, rule, verified, write
from tests.support.memory import Game


def test_a_removed_seat_keeps_its_name_and_its_side_stays():
    game = Game("north-german-plain")
    sides = game.state()["side_names"]
    game.act("umpire", "remove_seat", seat="nato-staff")
    removal, state = game.last_action, game.state()
    assert [*state["side_names"].items()] == [*sides.items()]
    assert (state["seat_names"]["nato-staff"], "nato-staff" in game.campaign.seats) == ("NATO staff", False)
    assert (
        game.refusal("umpire", "add_seat", name="nato-staff", role="staff", side="nato").code == "name_taken"
    )
    assert game.refusal("umpire", "send_message", to=["nato-staff"], text="Hi").code == "unknown_recipient"
    rule(game, void=[removal])
    write(game, "nato-staff", "umpires")


def test_the_last_neutral_umpire_stays_by_any_road():
    game = Game(seats=playing_umpires())
    assert game.refusal("umpire", "remove_seat", seat="umpire").code == "last_umpire"
    for seat in ("umpire", RIFLES):
        assert game.refusal("nato-umpire", "remove_seat", seat=seat).code == "forbidden"
    game.act("umpire", "add_seat", name="deputy", role="umpire")
    game.act("umpire", "remove_seat", seat="deputy")
    first = game.last_action
    game.act("umpire", "add_seat", name="third", role="umpire")
    game.act("third", "remove_seat", seat="umpire")
    assert game.refusal("third", "remove_seat", seat="third").code == "last_umpire"
    game.act("third", "issue_ruling", reason="Come back", void=[first])
    assert "deputy" in game.campaign.seats


def test_a_withdrawn_force_leaves_with_its_seat_and_gives_its_cards_back():
    game = Game(sides=small_decks()).start()
    contest(game, "bodo", 15, 0)
    game.act("nato-staff", "assign_air_card", hour=1, card="nato-close", battlegroup=NORD)
    before = game.view()
    game.act("umpire", "withdraw_force", seat=NORD)
    withdrawal = game.last_action
    assert (NORD in game.view()["battlegroups"], NORD in game.campaign.seats) == (False, False)
    assert game.view()["sides"]["nato"]["aircraft"]["nato-close"]["battlegroup"] is None
    assert list(game.ruleset.check(game.campaign.game)) == []
    game.fork().bell()
    rule(game, void=[withdrawal])
    assert (game.view(), NORD in game.campaign.seats) == (before, True)


def test_a_force_can_be_withdrawn_after_its_seat_but_a_staff_has_none(game):
    game.act("umpire", "remove_seat", seat=NORD)
    assert [event.type for event in game.act("umpire", "withdraw_force", seat=NORD)] == [
        "battlegroup_withdrawn"
    ]
    assert game.refusal("umpire", "withdraw_force", seat="nato-staff").code == "no_force"


def test_only_a_spectator_is_added_after_the_end(game):
    game.act("umpire", "end_campaign")
    assert game.refusal("umpire", "add_seat", name="late", role="umpire").code == "campaign_ended"
    game.act("umpire", "add_seat", name="reporter", role="spectator")
    assert (game.state("reporter")["clock"]["status"], verified(game).ended) == ("ended", True)


def test_a_deputys_work_is_under_their_own_name(game):
    game.act("umpire", "add_seat", name="deputy", role="umpire", player="The night shift")
    (ruling,) = game.act("deputy", "issue_ruling", reason="Play on")
    assert (ruling.seat, ruling.player) == ("deputy", "The night shift")
    assert ruling.text.startswith("A ruling by Deputy (The night shift)")


def test_disputes_and_notes_belong_to_the_table_of_whoever_makes_them(game):
    game.act("umpire", "add_seat", name="deputy", role="umpire")
    game.act("umpire", "post_umpire", umpire="deputy", table="tromso-lyngen")
    assert {NORD, TROMSO, RIFLES, "deputy"} < set(desk(game, "hall")["tables"]["tromso-lyngen"]["seats"])
    (note,) = game.act("deputy", "make_note", text="The hill was moved.")
    (dispute,) = game.act(NORD, "raise_dispute", complaint="No line of sight")
    assert note.text == "Deputy notes at Tromsø - Lyngen Fjord: “The hill was moved.”"
    assert (dispute.data.table, dispute.data.action, dispute.audience) == ("tromso-lyngen", "", "everyone")


def test_a_game_with_no_tables_gets_those_that_umpires_name():
    game = Game("next-war")
    assert game.refusal("umpire", "post_umpire", umpire="umpire", table="map-two").code == "unknown_table"
    game.act("umpire", "post_umpire", umpire="umpire", table="map-two", seats=["nato-staff"])
    assert desk(game)["tables"] == {"map-two": {"name": "Map Two", "seats": ["nato-staff", "umpire"]}}


def test_a_house_rule_is_cited_like_any_other(game):
    assert game.refusal(NORD, "raise_dispute", complaint="Cocked", rule="club-1").code == "unknown_rule"
    game.act("umpire", "add_house_rule", id="club-1", text="A cocked die is rolled again.")
    game.act(NORD, "raise_dispute", complaint="Cocked", rule="club-1")
    ruling, _ = rule(game, dispute=game.last_action)
    assert (ruling.rules, ruling.data.summary) == (("CLUB-1",), "settles a dispute about the table")
    for taken in ("Club-1", "as-14"):
        assert game.refusal("umpire", "add_house_rule", id=taken, text="Again").code == "name_taken"
