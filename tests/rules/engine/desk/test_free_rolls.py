import hmac
from collections import Counter

import pytest

from rules.dice import derive_faces
from tests.support.arctic import NORD
from tests.support.desk import readers, rule, verified


def roll(game, what, seat=NORD, **more):
    (event,) = game.act(seat, "roll_dice", roll=what, **more)
    return event


@pytest.mark.parametrize(
    ("typed", "faces", "total"),
    [
        ("2d6+1", [3, 4], 8),
        ("d20", [17], 17),
        ("D100", [100], 100),
        ("3d10", [10, 1, 5], 16),
        (" 1 d 8 − 2", [1], -1),
        ("d%", [42], 42),
    ],
)
def test_real_dice_are_added_up(game, typed, faces, total):
    assert roll(game, typed, dice=faces).data.total == total


def test_a_server_roll_is_what_the_log_format_says_and_verifies(game):
    event = roll(game, "3d20+2", purpose="Ice")
    stream = hmac.digest(game.seed, b"free-roll/brigade-nord/game/1/0#0", "sha256")
    faces = tuple(byte % 20 + 1 for byte in stream if byte < 240)[:3]
    assert (event.dice[0].faces, event.data.total) == (faces, sum(faces) + 2)
    roll(game, "d100", "umpire", private=True)
    game.act("umpire", "end_campaign")
    assert verified(game).server_rolls == 2


@pytest.mark.parametrize("sides", [3, 20, 100])
def test_every_face_is_as_likely(sides):
    counts = Counter(derive_faces(b"seed", "label", 2000 * sides, sides))
    assert sorted(counts) == list(range(1, sides + 1))
    assert all(1800 < count < 2200 for count in counts.values())  # Over four standard deviations.


def test_neither_rewording_nor_voiding_fishes_for_a_better_roll(game):
    first = (
        roll(game.fork(), "10d10", purpose="To hit").data.total,
        roll(game, "10d10", purpose="To wound").data.total,
    )
    rolled = game.last_action
    assert game.refusal(NORD, "take_back", action=rolled).code == "dice_rolled"
    rule(game, void=[rolled])
    game.bell()
    assert {*first} == {roll(game, "10d10", purpose="To hit, please").data.total}


def test_a_private_roll_is_hidden_and_leaves_no_gap_in_the_public_ones(game):
    other = game.fork()
    roll(game, "d6", purpose="Spotting", private=True)
    rule(game, amend={game.last_action: {"roll": "d10", "purpose": "Spotting"}})
    assert readers(game, "Spotting") == {NORD, "umpire"}
    assert roll(game, "d6").dice == roll(other, "d6").dice


def test_a_ruling_rerolls_or_changes_the_dice_and_the_log_still_verifies(game):
    roll(game, "5d6")
    action = game.last_action
    for orders in ({"amend": {action: {"roll": "5d20"}}}, {"reroll": [action]}):
        rule(game, **orders)
    roll(game, "d20")
    (ruled, *_) = rule(game, dice={game.last_action: [19]})
    game.act("umpire", "end_campaign")
    assert (ruled.type, verified(game).server_rolls, verified(game).entered_rolls) == ("ruling_issued", 4, 1)


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("1000000d6", "1 to 100 dice"),
        ("0d6", "1 to 100 dice"),
        ("d0", "2 to 100 sides"),
        ("d101", "2 to 100 sides"),
        ("2d6+1001", "at most 1000"),
        ("", "like 2d6+1"),
        ("2d6+d4", "like 2d6+1"),
        ("٢d٦", "like 2d6+1"),
    ],
)
def test_a_bad_roll_is_refused_with_its_cause(game, typed, told):
    assert told in game.refusal(NORD, "roll_dice", roll=typed).detail


def test_a_face_that_the_die_lacks_is_refused(game):
    assert game.refusal(NORD, "roll_dice", roll="d10", dice=[11]).detail == "dice: a d10 cannot show 11."
