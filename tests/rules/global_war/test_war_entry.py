import pytest

from tests.support.global_war import ALLIES, AXIS, War, fleet, german, nations, soviet

AT_WAR = nations(italy={"war": "full"})
AMERICAN = {"usa": {"infantry": 1}}


def invaded(hex, by="germany", **stacks):
    war = War(nations=AT_WAR, stacks={"ruhr": {by: {"infantry": 1}}, **stacks})
    war.until("axis", "land").move("ruhr", hex)
    return war


@pytest.mark.parametrize(
    ("hex", "by", "soviets_may", "us_may"),
    [
        ("stockholm", "germany", True, False),
        ("stockholm", "italy", False, False),
        ("ankara", "germany", True, True),
        ("ankara", "italy", False, True),
        ("suez", "italy", True, True),
        ("london", "germany", True, False),
        ("london", "italy", False, False),
        ("gibraltar", "germany", False, True),
        ("oslo", "germany", False, False),
    ],
)
def test_limited_war_is_offered_and_not_imposed(hex, by, soviets_may, us_may):
    """GW-14, GW-15"""
    war = invaded(hex, by)
    for nation, may, rule in (("ussr", soviets_may, "GW-14"), ("usa", us_may, "GW-15")):
        assert war.nation(nation)["war"] == "peace"
        assert war.refused(ALLIES, "enter_war", nation=nation, war="full") == ("no_grounds", rule)
        if may:
            war.order(ALLIES, "enter_war", nation=nation, war="limited")
            assert war.nation(nation)["war"] == "limited"
        else:
            assert war.refused(ALLIES, "enter_war", nation=nation, war="limited") == ("no_grounds", rule)


def test_limited_war_has_peacetime_production_and_no_forts():
    """GW-14"""
    war = invaded("stockholm", minsk=soviet(infantry=1), prussia=german(infantry=1)).until("allies", "combat")
    attack = {"hex": "prussia", "stacks": {"minsk": soviet(infantry=1)}}
    assert war.refused(ALLIES, "declare_attack", **attack) == ("not_at_war", "GW-14")
    war.order(ALLIES, "enter_war", nation="ussr", war="limited")
    assert war.until("allies", "production").nation("ussr")["unspent"] == 7
    assert war.refused(ALLIES, "build", nation="ussr", kind="fort", points=1, hex="minsk") == (
        "no_forts",
        "GW-14",
    )


def test_violating_soviet_territory_brings_full_war_at_once():
    """GW-14"""
    ledger = invaded("minsk").nation("ussr")
    assert (ledger["war"], ledger["production"]) == ("full", 14)


def soviets_in_poland(**settings):
    stacks = {
        "warsaw": soviet(infantry=10),
        "oslo": soviet(infantry=10, air=5),
        "berlin": german(infantry=16),
    }
    return War(nations=nations(ussr={"war": "limited"}), stacks=stacks, settings=settings)


@pytest.mark.parametrize(("lost", "may"), [(12, False), (13, True)])
def test_twelve_soviet_losses_do_not_allow_full_war_and_thirteen_do(lost, may):
    """GW-14"""
    war = soviets_in_poland()
    war.lose("ussr", "warsaw", infantry=10)
    war.lose("ussr", "oslo", infantry=lost - 10, air=5)
    assert war.refused(ALLIES, "enter_war", nation="ussr", war="full") == ("no_grounds", "GW-14")
    war.until("allies", "naval").lose("ussr", "oslo", infantry=1)
    assert (war.nation("ussr")["war"], "full" in war.nation("ussr")["may_enter"]) == ("limited", may)


@pytest.mark.parametrize(("counted", "may"), [("in_one_turn", False), ("in_all", True)])
def test_soviet_losses_of_different_turns_add_up_only_by_setting(counted, may):
    """GW-14"""
    war = soviets_in_poland(soviet_losses_counted=counted, stacking_limit=20)
    war.lose("ussr", "warsaw", infantry=7)
    war.until("axis", "naval", turn=2).lose("ussr", "oslo", infantry=7)
    assert ("full" in war.until("allies", "naval").nation("ussr")["may_enter"]) == may


def test_us_pacific_units_stay_inactive_until_siberia_is_violated():
    """GW-15"""
    stacks = {"ruhr": german(infantry=1), "manchuria": {"japan": {"infantry": 1}}, "hawaii": AMERICAN}
    war = War(stacks=stacks, fleets={"pacific": fleet("usa", "hawaii", asw=1)})
    war.until("axis", "land").move("ruhr", "gibraltar")
    war.order(ALLIES, "enter_war", nation="usa", war="limited")
    assert war.nation("usa")["at_war_with"] == ["germany", "italy"]
    sortie = {"fleet": "pacific", "to": "mid-pacific"}
    assert war.until("allies", "naval").refused(ALLIES, "move_fleet", **sortie) == ("inactive", "GW-15")
    home = {"origin": "hawaii", "to": "new-york", "units": AMERICAN}
    assert war.until("allies", "land").refused(ALLIES, "move_units", **home) == ("inactive", "GW-15")
    war.until("axis", "land").move("manchuria", "vladivostok")
    assert (war.nation("usa")["war"], war.nation("usa")["at_war_with"]) == (
        "limited",
        ["germany", "italy", "japan"],
    )
    war.until("allies", "naval").order(ALLIES, "move_fleet", **sortie)


def test_an_attack_on_the_us_brings_war_with_the_attacker():
    fleets = {"pacific": fleet("usa", "hawaii", asw=1), "strike": fleet("japan", "mid-pacific", surface_a=1)}
    war = War(fleets=fleets)
    war.order(AXIS, "attack_fleet", fleet="strike", target="pacific")
    assert (war.nation("usa")["war"], war.nation("usa")["at_war_with"]) == ("limited", ["japan"])


def americans_in_france():
    stacks = {
        "metz": {"usa": {"infantry": 4}},
        "paris": {"usa": {"infantry": 9}},
        "ruhr": german(infantry=10),
    }
    return War(nations=nations(usa={"war": "limited"}), stacks=stacks)


def test_the_ninth_us_loss_changes_nothing_and_the_tenth_brings_full_production():
    """GW-15"""
    war = americans_in_france()
    war.lose("usa", "paris", infantry=9)
    war.order(ALLIES, "report_losses", nation="usa", hex="metz", units={"infantry": 1}, in_combat=False)
    assert (war.nation("usa")["war"], war.nation("usa")["production"]) == ("limited", 12)
    war.until("axis", "naval", turn=2).lose("usa", "metz", infantry=1)
    assert (war.nation("usa")["war"], war.nation("usa")["production"]) == ("full", 30)


def test_invading_the_united_states_brings_limited_war_with_the_invader():
    """GW-15"""
    war = War(stacks={"kiel": german(infantry=1)}).until("axis", "land")
    war.move("kiel", "new-york")
    assert (war.nation("usa")["war"], war.nation("usa")["at_war_with"]) == ("limited", ["germany"])


def test_a_landing_in_britain_needs_a_port_and_a_fleet_off_the_coast():
    """GW-5, GW-14"""
    stacks = {
        "kiel": german(infantry=10),
        "ruhr": german(infantry=1),
        "london": {"commonwealth": {"infantry": 1}},
    }

    def plan(origin):
        return {"hex": "london", "stacks": {origin: stacks[origin]}}

    war = War(stacks=stacks, fleets={"cover": fleet("germany", "kiel", asw=1)}).until("axis", "combat")
    assert war.refused(AXIS, "declare_attack", **plan("kiel")) == ("not_adjacent", "GW-5")
    war = War(stacks=stacks, fleets={"cover": fleet("germany", "north-sea", asw=1)}).until("axis", "combat")
    assert war.refused(AXIS, "declare_attack", **plan("ruhr")) == ("not_adjacent", "GW-5")
    war.attack("london", "kiel", die=6)
    war.order(ALLIES, "counterattack", [1], hex="london", stack="kiel")
    war.order(AXIS, "advance", **plan("kiel"))
    assert war.nation("ussr")["may_enter"] == {"limited": "Germany invaded Britain"}
