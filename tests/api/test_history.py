import pytest

from tests.support.arctic import NORD, fight


@pytest.fixture
def two_hours(wall_clock, campaign):
    campaign.start()
    for _ in range(2):
        wall_clock.wait(3000)
        fight(campaign)
    return campaign


def test_as_of_gives_the_state_that_was_served_then(campaign):
    campaign.start()
    served = []
    for _ in range(3):
        served.append(campaign.state(NORD))
        fight(campaign)
    for then in served:
        past = campaign.state(NORD, as_of=then["seq"])
        assert past == then | {"allowed_actions": [], "server_time": past["server_time"]}


@pytest.mark.parametrize(
    ("at", "loris"),
    [
        ("2026-05-09T11:06:59Z", 3),
        ("2026-05-09T11:07:00Z", 2),
        ("2026-05-09T13:07:00+02:00", 2),
        ("2026-05-09T13:07:00 02:00", 2),
        ("2030-01-01T00:00:00Z", 1),
    ],
)
def test_at_gives_the_state_at_a_time(two_hours, at, loris):
    assert two_hours.view(at=at)["battlegroups"][NORD]["loris"] == loris


def test_events_come_in_pages_with_no_gap(two_hours):
    first = two_hours.read("hall", "events", limit=5)
    rest = two_hours.read("hall", "events", after=first["next"])
    seqs = [event["seq"] for event in first["events"] + rest["events"]]
    assert (seqs, rest["next"]) == (list(range(1, two_hours.state()["seq"] + 1)), None)
