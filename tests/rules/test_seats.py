"""Audiences, held against the plain sets of seats that they stand for."""

from hypothesis import given
from hypothesis import strategies as st

from rules.seats import EVERYONE, UMPIRES, Role, Seat, common_to, only, only_seat, together

SEATS = [
    Seat(name="umpire", role=Role.UMPIRE),
    Seat(name="hall", role=Role.SPECTATOR),
    Seat(name="gallery", role=Role.SPECTATOR),
    *(Seat(name=f"{side}-{role}", role=role, side=side) for side in ("a", "ab", "c") for role in Role),
]
single = st.sampled_from([UMPIRES, *map(only, ("a", "ab", "c")), *(seat.alone for seat in SEATS[:-1])])
audiences = st.just(EVERYONE) | st.lists(single, max_size=4).map(lambda parts: together(*parts))


def readers(audience):
    return {seat.name for seat in SEATS if seat.sees(audience)}


def test_two_allies_one_commander_and_a_sender_with_a_recipient():
    allies = {seat.name for seat in SEATS if seat.side in ("a", "c")}
    assert readers(together(only("a"), only("c"))) == {"umpire", *allies}
    assert readers(only_seat("a-commander", "a")) == {"umpire", "a-commander"}
    letter = together(only_seat("a-staff", "a"), only_seat("hall", None))
    assert readers(letter) == {"umpire", "a-staff", "hall"}


def test_the_log_gives_a_set_in_one_way_and_the_released_audiences_as_they_were():
    assert (
        together(only("c"), only_seat("x", "b"), only("a"), only_seat("y", "a")) == "seat:b/x,side:a,side:c"
    )
    assert (together(), together(only("a")), together(only("a"), EVERYONE)) == (
        "umpires",
        "side:a",
        "everyone",
    )


def test_a_seats_secret_does_not_pass_to_another_side_with_its_name():
    assert not Seat(name="lancers", role=Role.COMMANDER, side="c").sees(only_seat("lancers", "a"))


@given(audiences, audiences)
def test_together_is_the_union_and_common_to_the_intersection(one, other):
    assert readers(together(one, other)) == readers(one) | readers(other)
    assert readers(common_to(one, other)) == readers(one) & readers(other)
    assert (together(one, other), common_to(one, other)) == (together(other, one), common_to(other, one))
