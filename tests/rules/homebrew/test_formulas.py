import pytest

from tests.support.homebrew import BUTTONS, RULES, VALUES, faults, playing, rows, values

TABLES = "Table,From,To,Result\nLuck,,4,poor\nLuck,5,9,fair\nLuck,10,,good"
TWO_WAY = "Table,From,To,1,3,Far\nFire,1,3,0,1,7\nFire,4,6,2,3,8"


def of_guards(formula, **sheets):
    return values(playing(values=rows(VALUES, f"It|force||||umpires|{formula}"), **sheets).start(), "guards")[
        "it"
    ]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("1 + 2 * 3 - -1", 8),
        ("ceil(3 * 0.1 * 10)", 3),
        ("1 / 3 * 3 = 1", True),
        ("round(6.5) + round(-6.5) + floor(-0.5)", 0),
        ("strength / 4", 1.5),
        ("min(3, strength, 9) + MAX(1, 2)", 5),
        ("not 1 > 2 and (no or Yes)", True),
        ('if(area = "FORD", "here", "gone")', "here"),
        ('"Rain" = "rAIN" and area.owner = side and area.owner <> none', True),
        ("area.owner", "north"),
        ("period", 1),
        ("count(enemies) * 10 + count(forces where area = this.area)", 21),
        ("sum(worth of areas where owner = this.side)", 4),
        ("max(strength of enemies where area.worth > 2) + min(worth of areas where worth > 9)", 5),
        ("count(areas where count(forces where strength > 5) > 0 and worth > 2)", 2),
        ('distance(areas where name = "Port")', 2),
        ("distance(areas where worth = 1, areas where no)", 0),
        ("distance(areas where worth = 4, areas where owner <> none) > 999999", True),
        ('lookup("luck", strength)', "fair"),
        ("1 / (strength - 6)", None),
    ],
)
def test_a_formula_gives_what_the_manual_says(formula, expected):
    assert of_guards(formula, tables=TABLES) == expected


def test_a_two_way_table_takes_a_heading_or_the_highest_number_not_above():
    assert of_guards('lookup("Fire", 5, 2) * 10 + lookup("Fire", 1, "far")', tables=TWO_WAY) == 27


def test_a_distance_keeps_to_open_links_and_their_direction():
    links = "From,To,One way,Closed\nKeep,Ford,yes\nFord,Moor\nMoor,Port\nPort,Keep\nFord,Port,,yes"
    assert of_guards('distance(areas where name = "Keep")', links=links) == 3


@pytest.mark.parametrize(("grid", "steps"), [("4 x 3 squares", 5), ("4x3 Hexes", 4)])
def test_one_row_makes_a_grid(grid, steps):
    sheets = {
        "areas": f"Name,Grid,Goal\nMap,{grid},no\nD3,,yes",
        "links": "",
        "forces": "Name,Side,Area\nGuards,North,A1",
    }
    assert of_guards("distance(areas where goal)", **sheets) == steps


@pytest.mark.parametrize(
    ("formula", "told"),
    [
        ("strenght + 1", "there is no value “strenght”; did you mean “strength”"),
        ("area.worht", "did you mean “worth”"),
        ("worth", "“worth” is a value of an area, and this is for a force"),
        ("count(areas where owner = side)", "did you mean “this.side”"),
        ("side = North", "write “North” in quotes"),
        ('area = "Frod"', "there is no area “Frod”; did you mean “Ford”"),
        ('strength + "x"', "it has text where a number is needed"),
        ("if(strength, 1, 2)", "it has a number where yes or no is needed"),
        ("cuont(forces)", "did you mean “count”"),
        ("count(strength)", "it needs a group here"),
        ('roll("2d6")', "dice are rolled only on the Rules sheet"),
        ('lookup("Lukc", 1)', "did you mean “Luck”"),
        ("it + 1", "it goes round in a circle: It needs It"),
        ("(1 + 2", "a bracket is left open"),
        ('"rain', "a quotation mark is left open"),
        ("command modifier", "a name of two words is written with _"),
        ("__import__(1)", "there is no function"),
        ("1" + " + 1" * 200, "over the limit of 500 characters"),
        ("-" * 40 + "1", "over the limit of 25 steps deep"),
        ("9" * 13, "at most 12 digits"),
    ],
)
def test_a_faulty_formula_is_told_at_its_cell(formula, told):
    (fault,) = faults(values=rows(VALUES, f"It|force||||umpires|{formula}"), tables=TABLES)
    assert (fault.partition(":")[0], told in fault) == ("sheet Values, row 2, column G (Formula)", True), (
        fault
    )


SECRETS = ("Strength|force||||own side", "Plot|campaign|1|||umpires")


@pytest.mark.parametrize(
    ("seen", "formula", "given_away"),
    [
        ("", "strength > 2", "Strength"),
        ("own side", "sum(strength of enemies)", "Strength"),
        ("own side", "count(forces where strength > 1 or side = this.side)", "Strength"),
        ("own side", "plot", "Plot"),
        ("own side", "strength + sum(strength of forces where strength > 1 and side = this.side)", None),
        ("umpires", "sum(strength of enemies) + plot", None),
    ],
)
def test_a_formula_that_would_leak_is_refused_with_both_names(seen, formula, given_away):
    found = faults(values=rows(VALUES, *SECRETS, f"Threat|force||||{seen}|{formula}"))
    assert [
        f"Threat is seen by {seen or 'everyone'}, so it would give away {given_away}" in each
        for each in found
    ] == [True] * bool(given_away)


def test_a_buttons_condition_and_a_hidden_forces_area_leak_too():
    (fault,) = faults(
        values=rows(VALUES, *SECRETS),
        buttons=rows(BUTTONS, "Charge|force||foe: force|foe.strength < strength"),
    )
    assert "a commander sees whether Charge can be pressed, so it would give away Strength" in fault
    hidden = "Name,Side,Area,Hidden\nGuards,North,Ford,yes"
    (fault,) = faults(
        forces=hidden, values=rows(VALUES, "Near|force||||own side|count(enemies where area = this.area)")
    )
    assert "Near is seen by own side, so it would give away the Area of a hidden force" in fault


def test_every_fault_of_a_workbook_is_told_at_once():
    found = faults(
        forces="Name,Side,Strength\nGuards,Nroth,6\nGuards,North,1\nScouts,North,x\nPikes,East,5",
        values=rows(VALUES, "A|side|||||b", "B|side|||||a", "Fuel|force|9|0|4"),
        tables="Table,From,To,Result\nT,1,3,a\nT,3,4,b\nT,7,9,c",
        rules=rows(
            RULES,
            "R-1|bel|side||win",
            "R-2|bell|bid||win",
            "R-3|bell|side||set a to 1",
            'R-4|bell|||let x be lookup("T", roll("2d6"))',
        ),
    )
    expected = (
        "Forces, row 2, column B (Side): there is no side “Nroth”; did you mean “North”",
        "Forces, row 3, column A (Name): the name “Guards” is in use",
        "Forces, row 4, column C (Strength): Strength is a number, and “x” is not",
        "Values, row 2, column G (Formula): it goes round in a circle: A needs B needs A",
        "Values, row 4, column C (Start): 9 is outside",
        "Tables, row 3, column B (From): it overlaps",
        "Tables, row 4, column B (From): T has a gap between 4 and 7",
        "Rules, row 2, column B (When): nothing can fire this rule",
        "Rules, row 3, column C (For each): nothing can fire this rule",
        "Rules, row 4, column E (Do): “a” is worked out by its Formula",
        "Rules, row 5, column E (Do): T has no row for 12, which these dice can roll",
    )
    assert ([each for each in expected if not any(each in fault for fault in found)], len(found)) == (
        [],
        len(expected),
    )


def test_too_much_work_and_too_many_rows_are_refused_before_play():
    many = "Name,Side,Strength\n" + "".join(f"F{n},North,1\n" for n in range(2000))
    (fault,) = faults(
        forces=many, values=rows(VALUES, "Rank|force|||||count(forces where strength > this.strength)")
    )
    assert "it would go through more than 3,000,000 things" in fault
    assert faults(forces=many + "Last,North,1") == [
        "sheet Forces: it has 2,001 rows, and the limit is 2,000."
    ]
    chain = (f"V{n}|side|||||v{n + 1}" for n in range(150))
    assert "at most 8 deep" in faults(values=rows(VALUES, *chain, "V150|side|1"))[0]
