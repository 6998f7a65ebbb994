import pytest

from rules.engine.desk.founding import read_scenario
from rules.malformed import Malformed
from rules.registry import installed
from tests.support import new_campaign


def test_a_malformed_unit_does_not_hide_the_faults_of_those_after_it():
    scenario = new_campaign()["scenario"]
    first, _, third, *_ = scenario["battlegroups"]
    first["cv"], third["table"] = "high", "narvik"
    with pytest.raises(Malformed) as caught:
        read_scenario(installed()["arctic-strike"].scenario_type, scenario)
    assert [(fault.field, fault.of) for fault in caught.value.faults] == [
        ("scenario.battlegroups.0.cv", first["name"]),
        ("scenario.battlegroups.2.table", third["name"]),
    ]
