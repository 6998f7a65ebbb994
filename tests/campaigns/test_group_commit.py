"""Requests that are answered together share one commit, and nothing else."""

from functools import partial
from io import BytesIO
from unittest.mock import Mock
from uuid import uuid4

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.db import OperationalError, connection
from django.test import RequestFactory
from django.test.utils import CaptureQueriesContext
from pydantic_core import from_json

from api.write_queue import answering
from campaigns import entries, models, states
from rules.arctic_strike.command import CommandRolled, RollCommand
from rules.engine.log.replay import replay
from tests.support import at_once
from tests.support.arctic import NORD, TROMSO, group, order
from tests.support.remote import Campaign, bearer


def action(type, seat, **data):
    return seat, {"id": str(uuid4()), "type": type, "data": {"battlegroup": seat, **data}}


def together(campaign, *actions):
    def environ(seat, body):
        path, headers = f"/api/v1/campaigns/{campaign.id}/actions", bearer(campaign.seats[seat]["token"])
        request = RequestFactory().post(path, body, "application/json", headers=headers)
        return request.environ | {"wsgi.input": BytesIO(request.body)}

    return answering(WSGIHandler())([environ(*each) for each in actions])


def assert_live_state_is_the_logs(campaign):
    row = models.Campaign.objects.get(pk=campaign.id)
    assert states.state_at(row, row.seq) == replay(row.ruleset, entries.between(row, 1, row.seq))


def test_each_gets_its_own_answer_from_one_commit(campaign, monkeypatch):
    commits, commit = [], connection.commit
    campaign.start()
    monkeypatch.setattr(connection, "commit", lambda: commits.append(commit()))
    loss, refused = action("report_losses", NORD, vehicles=2), action("deliver_lori", NORD)
    undo = NORD, {"id": str(uuid4()), "type": "take_back", "data": {"action": loss[1]["id"]}}
    reused = TROMSO, loss[1]
    answers = together(
        campaign,
        *(loss, refused, loss, reused, action("no_such_thing", NORD), undo),
        action("report_losses", TROMSO, vehicles=1),
    )
    assert [each.status_code for each in answers] == [201, 422, 201, 409, 400, 201, 201]
    assert (len(commits), answers[0].content) == (1, answers[2].content)
    assert [group(campaign, seat)["losses"]["vehicles"] for seat in (NORD, TROMSO)] == [0, 1]
    assert_live_state_is_the_logs(campaign)


def test_a_crowd_costs_no_more_statements_than_two(campaign):
    def statements_for(seats):
        with CaptureQueriesContext(connection) as run:
            answers = together(campaign, *(action("roll_command", seat) for seat in seats))
        assert {each.status_code for each in answers} == {201}
        return len(run)

    seats = [*campaign.start().view()["battlegroups"]]
    assert len(seats) > 4
    assert 0 < statements_for(seats) <= statements_for(seats[:2])


def test_an_action_of_an_earlier_group_is_known_however_its_id_is_written(campaign):
    losses = [action("report_losses", seat, vehicles=1) for seat in (NORD, TROMSO)]
    first = together(campaign.start(), *losses)
    losses[1][1]["id"] = losses[1][1]["id"].upper()
    assert [each.content for each in together(campaign, *losses)] == [each.content for each in first]
    assert [group(campaign, seat)["losses"]["vehicles"] for seat in (NORD, TROMSO)] == [1, 1]


def test_a_reissue_shuts_out_the_old_token_later_in_its_own_group(campaign):
    reissue = "umpire", {"id": str(uuid4()), "type": "reissue_seat", "data": {"seat": NORD}}
    rolls = [action("roll_command", seat) for seat in (NORD, TROMSO)]
    assert [each.status_code for each in together(campaign.start(), reissue, *rolls)] == [201, 401, 201]


@pytest.mark.parametrize("where", [(RollCommand, "decide"), (CommandRolled, "evolve")])
def test_one_that_crashes_takes_nothing_from_its_neighbours(campaign, monkeypatch, where):
    campaign.start()

    def crash(_, state, *rest):
        state.battlegroups[NORD].loris = 99
        raise ZeroDivisionError

    monkeypatch.setattr(*where, crash)
    losses = [action("report_losses", seat, vehicles=1) for seat in (NORD, TROMSO)]
    answers = together(campaign, losses[0], action("roll_command", NORD), losses[1])
    assert [each.status_code for each in answers] == [201, 500, 201]
    monkeypatch.undo()
    logged = [(each["action"], each["hash"]) for each in campaign.events() if each["input"]][-2:]
    assert logged == [
        (told["id"], told["checkpoint"]["hash"])
        for told in (from_json(each.content) for each in answers[::2])
    ]
    assert group(campaign)["loris"] == 3
    assert_live_state_is_the_logs(campaign)


def test_nobody_is_told_accepted_if_the_commit_fails(campaign, monkeypatch):
    before = campaign.start().state()["seq"]
    with monkeypatch.context() as patch:
        patch.setattr(connection, "commit", lambda: connection.cursor().execute("SELECT no_such_column"))
        answers = together(campaign, *(action("report_losses", seat, vehicles=1) for seat in (NORD, TROMSO)))
    assert min(each.status_code for each in answers) >= 500
    assert (campaign.state()["seq"], group(campaign)["losses"]["vehicles"]) == (before, 0)


def test_a_group_waits_only_once_for_a_database_that_is_down(campaign, monkeypatch):
    monkeypatch.setattr("campaigns.credentials.by_token", down := Mock(side_effect=OperationalError("gone")))
    answers = together(campaign, *(action("roll_command", NORD) for _ in range(5)))
    assert ([each.status_code for each in answers], down.call_count) == ([503] * 5, 1)


def test_a_crowd_through_a_real_server_loses_and_doubles_nothing(deployment):
    campaign = Campaign(deployment.start().http).start()
    seats = [*campaign.view()["battlegroups"]] * 5
    receipts = at_once(*(partial(order, campaign, "roll_command", seat) for seat in seats))
    rolls = {event["action"]: event for event in campaign.events("command_rolled")}
    assert {each["id"]: each["events"][0] for each in receipts} == rolls
    assert len({event["dice"][0]["label"] for event in rolls.values()}) == len(seats)
