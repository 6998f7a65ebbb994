import pytest

from rules.malformed import Malformed
from tests.support.next_war import War


def test_a_ruling_sets_mines_and_replacements():
    war = War()
    adjust = [
        {"type": "set_mines", "data": {"hex": "C2311", "level": 4}},
        {"type": "set_replacements", "data": {"nation": "soviet", "points": 7}},
    ]
    war.act("umpire", "issue_ruling", reason="As on the map", adjust=adjust)
    assert (war.view()["mines"]["C2311"], war.view()["replacements"]["soviet"]) == (4, 7)


def test_contamination_lasts_until_it_is_reported_clear():
    """NW-14"""
    war = War()
    war.order("use_chemicals", hex="C2311", persistent=True)
    assert war.view()["contaminated"] == ["C2311"]
    war.order("clear_contamination", hex="C2311")
    assert war.view()["contaminated"] == []


@pytest.mark.parametrize("typed", ["c2311", " C 2311", "C23.11"])
def test_a_hex_is_read_however_it_is_typed(typed):
    assert War().order("use_chemicals", hex=typed)[0].data.hex == "C2311"


def test_two_spellings_of_one_key_are_refused_and_a_number_gets_an_example():
    with pytest.raises(Malformed, match=r"mines\.c2701: it is given twice"):
        War(mines={"C2701": 1, "c2701": 5})
    with pytest.raises(Malformed, match="such as C2701"):
        War().order("use_chemicals", hex=2701)
