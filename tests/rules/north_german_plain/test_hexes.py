import pytest

from rules.north_german_plain.hexes import Grid

EVEN, ODD = Grid("0101", "0909", "even"), Grid("0101", "0909", "odd")


@pytest.mark.parametrize(
    ("grid", "hex", "clockwise_from_north"),
    [
        (EVEN, "0505", "0504 0604 0605 0506 0405 0404"),
        (EVEN, "0405", "0404 0505 0506 0406 0306 0305"),
        (ODD, "0505", "0504 0605 0606 0506 0406 0405"),
        (ODD, "0405", "0404 0504 0505 0406 0305 0304"),
        (EVEN, "0101", "- - 0201 0102 - -"),
        (EVEN, "0201", "- 0301 0302 0202 0102 0101"),
        (EVEN, "0209", "0208 0309 - - - 0109"),
        (EVEN, "0909", "0908 - - - 0809 0808"),
        (Grid("0000", "9999", "even"), "0000", "- 0100 0101 0001 - -"),
        (Grid("0000", "9999", "even"), "9999", "9998 - - - 9899 9898"),
    ],
)
def test_neighbours_on_odd_and_even_columns_and_at_the_edge(grid, hex, clockwise_from_north):
    expected = {side: each for side, each in enumerate(clockwise_from_north.split()) if each != "-"}
    assert grid.neighbours(hex) == expected
    assert [grid.side_towards(hex, each) for each in expected.values()] == list(expected)


@pytest.mark.parametrize("grid", [EVEN, ODD])
def test_distance_is_the_fewest_steps(grid):
    for start in grid:
        ring, seen, steps = {start}, set(), 0
        while ring:
            assert {grid.distance(start, hex) for hex in ring} == {steps}
            seen |= ring
            ring, steps = {each for hex in ring for each in grid.neighbours(hex).values()} - seen, steps + 1
        assert len(seen) == 81
