import hmac
from collections import Counter

import pytest

from rules.dice import derive_faces, derive_order
from tests.support.arctic import NORD, order, refused
from tests.support.memory import Game


def shell(game, **more):
    return order(game, "shell_base", attacks=2, **more)[0].dice[0]


def test_faces_follow_the_documented_method():
    stream = hmac.digest(b"seed", b"label#0", "sha256") + hmac.digest(b"seed", b"label#1", "sha256")
    assert list(derive_faces(b"seed", "label", 40)) == [byte % 6 + 1 for byte in stream if byte < 252][:40]


def test_faces_are_even():
    counts = Counter(derive_faces(b"seed", "label", 600_000))
    # The 99.9% point for five degrees of freedom. Keeping bytes 252 to 255 would score about 70.
    assert sum((counts[face] - 100_000) ** 2 / 100_000 for face in range(1, 7)) < 20.5


def test_taking_a_card_out_leaves_the_others_in_order():
    deck = list("abcdefgh")
    assert derive_order(b"seed", "label", deck[1:]) == [
        c for c in derive_order(b"seed", "label", deck) if c != "a"
    ]


def test_a_label_counts_the_rolls_of_its_kind_in_its_hour(game):
    labels = [shell(game).label, shell(game, dice=[1, 1]).label, shell(game).label]
    game.bell()
    assert [*labels, shell(game).label] == [
        "base-blast/brigade-nord/hour-1/1/0",
        "base-blast/brigade-nord/hour-1/2/0",
        "base-blast/brigade-nord/hour-1/3/0",
        "base-blast/brigade-nord/hour-2/1/0",
    ]


def test_a_server_roll_comes_from_the_seed_and_its_label(game):
    roll = shell(game)
    assert (roll.faces, roll.entered) == (derive_faces(game.seed, roll.label, 2), False)


@pytest.mark.parametrize("dice", [[1], [1, 2, 3]])
def test_the_wrong_number_of_dice_is_refused(game, dice):
    assert refused(game, "shell_base", attacks=2, dice=dice) == ("wrong_dice", None)


@pytest.mark.parametrize(
    ("setting", "allowed"), [("anyone", {NORD, "umpire"}), ("umpires", {"umpire"}), ("nobody", set())]
)
@pytest.mark.parametrize("seat", [NORD, "umpire"])
def test_a_setting_says_who_may_enter_dice(setting, allowed, seat):
    game = Game(settings={"entered_dice": setting})
    blast = {"battlegroup": NORD, "attacks": 1}
    if seat in allowed:
        assert game.act(seat, "shell_base", blast, dice=[6])[0].dice[0].entered
    else:
        assert game.refusal(seat, "shell_base", blast, dice=[6]).code == "forbidden"
