import pytest

from tests.support.next_war import GERMANS, War

# The article's entries in order, each under its case or a hex or word in it. Rulings cite these IDs for good.
ENTRIES = """
NWE-1=counters NWE-2=C0129 NWE-3=C2601 NWE-4=C1112 NWE-5=NE1221 NWE-6=N3525 NWE-7=N3828 NWE-8=C4721
NWE-9=Putlach NWE-10=5.17 NWE-11=7.3 NWE-12=7.33 NWE-13=7.4 NWE-14=7.5 NWE-15=8.0 NWE-16=8.21 NWE-17=8.34
NWE-18=8.42 NWE-19=8.45 NWE-20=9.1 NWE-21=12.14 NWE-22=12.14 NWE-23=12.16 NWE-24=12.58 NWE-25=13.11
NWE-26=13.27 NWE-27=14.82 NWE-28=15.3 NWE-29=17.23 NWE-30=17.7 NWE-31=18.73 NWE-32=20.53 NWE-33=20.6
NWE-34=21.0 NWE-35=21.54 NWE-36=22.31 NWE-37=22.35 NWE-38=24 NWE-39=24.85 NWE-40=26.72 NWE-41=27.0
NWE-42=28.43 NWE-43=29.14 NWE-44=29.32 NWE-45=30.24 NWE-46=30.3 NWE-47=example NWE-48=example NWE-49=41.51
NWE-50=41.69 NWE-51=42.53 NWE-52=42.53 NWE-53=43.51 NWE-54=43.52 NWE-55=43.53 NWE-56=43.54 NWE-57=43.61
NWE-58=44.73 NWE-59=45.41 NWE-60=45.42 NWE-61=45.51 NWE-62=45.55 NWE-63=45.56 NWE-64=46.22 NWE-65=49.6
NWE-66=50.12 NWE-67=50.61 NWE-68=51.21
"""


def found(war, search):
    return [entry["id"] for entry in war.ask("hall", "errata", search=search)["entries"]]


def test_every_entry_of_the_article_is_found_under_its_id():
    """NW-24"""
    war, entries = War(), dict(each.split("=") for each in ENTRIES.split())
    assert found(war, "") == list(entries)
    assert [key for key, search in entries.items() if key not in found(war, search)] == []


@pytest.mark.parametrize(
    ("search", "entries"),
    [
        ("42.53", ["NWE-51", "NWE-52"]),
        ("c1325", ["NWE-51"]),
        ("2701", ["NWE-3"]),
        ("FERRY mine", ["NWE-44"]),
        ("50", ["NWE-66", "NWE-67"]),
        ("NWE-6", ["NWE-6"]),
        ("zeppelin", []),
    ],
)
def test_the_register_is_searched_by_case_hex_or_word(search, entries):
    """NW-24"""
    assert found(War(), search) == entries


def test_a_ruling_cites_an_entry():
    """NW-24"""
    war = War()
    war.order("cut_supply", unit=GERMANS)
    (ruling, *_) = war.act(
        "umpire", "issue_ruling", reason="The road", rules=["NWE-2"], void=[war.last_action]
    )
    assert ("NWE-2" in ruling.rules, war.piece(GERMANS)["supplied"]) == (True, True)
