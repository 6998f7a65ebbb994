"""Nothing that a release made public is removed or narrowed."""

import json

import pytest

from tests.releases import add, names
from tests.releases.fixtures import FOLDER, RELEASES, lost, read_json
from tests.releases.schemas import Comparison
from tests.support import CHECKOUT

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
TODAY = (CHECKOUT / "docs" / "openapi.json").read_text(encoding="utf-8")  # Another test holds it to the code.


@every_release
def test_the_schema_has_only_grown(release):
    assert list(Comparison(read_json(release / "openapi.json.gz"), json.loads(TODAY)).breaks())[:20] == []


@pytest.mark.parametrize(
    ("path", "value", "told"),
    [
        ("ArcticStrikeLoriSpent properties to_base", None, "(object lori_spent).data.to_base is gone"),
        ("Joined required", ["campaign", "seat"], "token is now optional"),
        ("Joined properties token type", "integer", "token(string) is gone"),
        ("JoinRequest properties code maxLength", 63, "narrower or other maxLength"),
        ("AddSeat properties role enum", ["umpire", "staff"], "has lost 'spectator'"),
        ("ArcticStrikeScenario properties settings default entered_dice", "nobody", "other default"),
        ("AddSeat required", ["name", "role", "side"], "side is now required"),
        ("AddSeatRequest allOf 1 properties type const", "new_seat", "(object add_seat) is gone"),
    ],
)
def test_a_narrowed_schema_is_caught(path, value, told):
    narrowed, (*steps, last) = json.loads(TODAY), path.split()
    part = narrowed["components"]["schemas"]
    for step in steps:
        part = part[int(step) if step.isdecimal() else step]
    if value is None:
        del part[last]
    else:
        part[last] = value
    assert any(told in fault for fault in Comparison(json.loads(TODAY), narrowed).breaks())


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda shapes: shapes["State"]["anyOf"].pop(), ".game"),
        (lambda shapes: shapes["StateEnvelope"]["properties"].pop("clock"), ".clock is gone"),
        (
            lambda shapes: shapes["NextWarState"]["allOf"][1]["required"].remove("game"),
            "game is now optional",
        ),
        (lambda shapes: shapes["ShownEventEnvelope"]["properties"].pop("hour"), ".hour is gone"),
    ],
)
def test_a_loss_from_a_shared_envelope_is_caught(change, told):
    narrowed = json.loads(TODAY)
    change(narrowed["components"]["schemas"])
    assert any(
        told in fault for fault in Comparison(read_json(RELEASES[0] / "openapi.json.gz"), narrowed).breaks()
    )


def test_a_loss_from_a_shared_answer_is_caught():
    narrowed = json.loads(TODAY)
    del narrowed["components"]["responses"]["Problem503"]["headers"]
    faults = Comparison(read_json(RELEASES[0] / "openapi.json.gz"), narrowed).breaks()
    assert any("Retry-After is gone" in fault for fault in faults)


@every_release
def test_every_python_name_takes_the_same_calls(release):
    faults = []
    for name, parameters in read_json(release / "names.json")["python"].items():
        if (found := names.look_up(name)) is names.GONE:
            faults.append(f"{name} is gone")
        else:
            faults += [f"{name}: {why}" for why in names.broken_calls(parameters, names.parameters_of(found))]
    assert faults == []


@every_release
def test_every_flag_variable_tag_block_and_rule_is_there(release):
    released, faults = read_json(release / "names.json"), []
    for kind, today in names.other_names().items():
        faults += [f"{name} is gone" for name in released[kind] if name not in today]
        for name in released[kind].keys() & today if isinstance(today, dict) else ():
            faults += [f"{name}: {why}" for why in names.broken_calls(released[kind][name], today[name])]
    assert faults + lost(read_json(release / "flag-defaults.json"), names.flag_defaults()) == []


@pytest.mark.parametrize(
    ("today", "fits"),
    [
        (lambda one, two=0, more=0, *, flag=0, other=0: 0, True),
        (lambda one=0, two=0, flag=0: 0, True),
        (lambda one, *, flag=0: 0, False),
        (lambda one, two, *, flag=0: 0, False),
        (lambda one, more=0, two=0, *, flag=0: 0, False),
        (lambda one, two=0, *, flag=0, more: 0, False),
    ],
)
def test_a_changed_signature_is_caught(today, fits):
    released = names.parameters_of(lambda one, two=0, *, flag=0: 0)
    assert (list(names.broken_calls(released, names.parameters_of(today))) == []) == fits


def test_json_may_only_gain_fields():
    assert lost({"a": [{"b": 1}]}, {"a": [{"b": 1, "c": 2}], "d": 3}) == []
    assert lost({"a": [{"b": 1}], "c": [1]}, {"a": [{"x": 1}], "c": []}) == [
        ".a.0.b is gone",
        ".c was [1], and is []",
    ]


def test_no_commit_has_changed_a_fixture():
    if not (CHECKOUT / ".git").exists():
        pytest.skip("this is not a clone")
    changed = ("--no-renames", "--diff-filter=MDT", "--name-only")
    fixtures = ("--", f":(glob){FOLDER.relative_to(CHECKOUT).as_posix()}/[0-9]*/**")
    assert (
        add.git("log", "--format=", *changed, *fixtures) + add.git("diff", "HEAD", *changed, *fixtures) == ""
    )


def test_a_release_is_never_recorded_twice(monkeypatch):
    monkeypatch.setattr(add, "version", lambda package: RELEASES[0].name)
    with pytest.raises(SystemExit, match="never recorded again"):
        add.add()
