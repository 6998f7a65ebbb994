"""A campaign played on the real engine, with its log in a list."""

import json
from functools import cache, lru_cache
from hashlib import sha256
from uuid import UUID

import pytest

from rules.engine.campaign import Moment
from rules.engine.corrections.replacements import overlay_of
from rules.engine.corrections.rulings import IssueRuling
from rules.engine.desk.founding import NewCampaign, first_event
from rules.engine.log.codec import codec_for
from rules.engine.log.replay import replay
from rules.engine.play.referee import Referee
from rules.engine.play.submissions import ActionRequest, read_submission
from rules.engine.play.views import answer_to, view_state
from rules.malformed import Malformed, parse
from rules.refusals import Refused
from rules.registry import installed
from tests.support import Time, new_campaign

SIGNING_KEY = bytes(range(32))


def attempt(call, *arguments):
    """What it gives, or its refusal."""
    try:
        return call(*arguments)
    except (Refused, Malformed) as refusal:
        return refusal


class ListedLog:
    def __init__(self, ruleset, entries):
        self.ruleset, self.entries, self.kept, self.kept_under = ruleset, entries, {}, []

    def between(self, first, last):
        return self.entries[first - 1 : last]

    def of_action(self, action):
        return [
            e for e in self.containing(f'"action":"{action}"', 0) if json.loads(e.body)["action"] == action
        ]

    def of_type(self, tag, after=0):
        return [entry for entry in self.entries[after:] if entry.body.startswith(f'{{"type":"{tag}"')]

    def containing(self, text, after):
        return [entry for entry in self.entries[after:] if text in entry.body]

    def last_action_of(self, seat):
        bodies = (json.loads(e.body) for e in reversed(self.entries) if f'"seat":"{seat}"' in e.body)
        return next((body["action"] for body in bodies if body.get("seat") == seat), None)

    def state_at(self, seq):
        corrections, copy = self.of_type("history_corrected"), codec_for(self.ruleset).copy
        if corrections != self.kept_under:
            self.kept, self.kept_under = {}, corrections
        if seq not in self.kept:
            start = max((known for known in self.kept if known < seq), default=0)
            state, overlay = copy(self.kept[start]) if start else None, overlay_of(self.ruleset, corrections)
            self.kept[seq] = replay(self.ruleset, self.entries[start:seq], state, overlay)
        return copy(self.kept[seq])


@lru_cache(maxsize=2000)
def _as_json(ruleset, entry):
    return codec_for(ruleset).read_event(entry).model_dump(mode="json")


class Game:
    def __init__(self, ruleset="arctic-strike", **setup):
        self.ruleset = installed()[ruleset]
        self.time, self.log = Time(), []
        self.listed = ListedLog(self.ruleset, self.log)
        request = parse(NewCampaign, json.dumps(new_campaign(ruleset, **setup)))
        self.seed = sha256(request.dice_seed.encode()).digest()
        created = first_event(self.ruleset, request, "campaign", self.seed, SIGNING_KEY)
        self.campaign = created.opening_state(self.ruleset, self.time.now)
        self._referee(lambda referee: referee.create(created))

    @classmethod
    def resumed(cls, ruleset, entries):
        game = cls.__new__(cls)
        game.ruleset, game.time, game.log = ruleset, Time(), list(entries)
        game.listed, game.campaign, game.seed = ListedLog(ruleset, game.log), replay(ruleset, entries), b"any"
        game.time.now = game.campaign.recorded_at
        return game

    def act(self, seat, action, /, data=None, dice=(), on_behalf_of=None, **fields):
        """The events that come of it. The action's ID is left in `last_action`."""
        self.last_action = str(UUID(int=2**64 + len(self.log)))
        request = {"id": self.last_action, "type": action, "data": {**(data or {}), **fields}}
        request |= {"dice": list(dice), "on_behalf_of": on_behalf_of}
        submission = read_submission(self.ruleset, parse(ActionRequest, json.dumps(request)))
        return self._referee(lambda referee: referee.submit(self.campaign.seats[seat], submission))

    def refusal(self, *args, **fields):
        """The action must be refused, and change nothing."""
        before = self.snapshot()
        with pytest.raises(Refused) as caught:
            self.act(*args, **fields)
        assert self.snapshot() == before
        return caught.value

    def preview(self, seat, orders):
        ruling = parse(IssueRuling, json.dumps({"reason": "To see", **orders}))
        moment = Moment(self.campaign, self.time.now, self.seed, self.listed, "preview")
        return ruling.previewed(moment, self.campaign.seats[seat])

    def seen_by(self, seat):
        """The events that the seat can read, as JSON."""
        sees = self.campaign.seats[seat].sees
        return [_as_json(self.ruleset, entry) for entry in self.log if sees(entry.audience)]

    def ask(self, seat, question, data=None, /, **fields):
        answer = answer_to(
            self.ruleset, self.campaign, self.campaign.seats[seat], question, {**(data or {}), **fields}
        )
        return answer.model_dump(mode="json")

    def start(self):
        self.act("umpire", "start_clock")
        return self

    def bell(self):
        return self.act("umpire", "ring_bell", hour=self.hour)

    def timer(self, hour=None):
        return self._referee(lambda referee: referee.ring(hour or self.hour))

    @property
    def hour(self):
        return self.campaign.game.hour

    def state(self, seat="umpire"):
        campaign, log = self.campaign, self.listed
        view = view_state(self.ruleset, campaign, campaign.seats[seat], ended=campaign.ended, log=log)
        return view.model_dump(mode="json")

    def view(self, seat="umpire"):
        return self.ruleset.view(self.campaign.game, self.campaign.seats[seat]).model_dump(mode="json")

    def events(self, type=None):
        events = map(codec_for(self.ruleset).read_event, self.log)
        return [event for event in events if type in (None, event.type)]

    def snapshot(self):
        return codec_for(self.ruleset).snapshots.dump_python(self.campaign)

    def _referee(self, work):
        referee = Referee(
            log=self.listed,
            state=self.campaign,
            seed=self.seed,
            now=self.time.now,
            salt=lambda: "salt",
        )
        work(referee)
        self.campaign = referee.state
        self.log += [entry for entry, _ in referee.written]
        return [record for _, record in referee.written]


class Hall:
    """A game as bots play it."""

    def __init__(self, game):
        self.game, self.state, self.ask = game, cache(game.state), game.ask

    def act(self, *action):
        self.game.act(*action)
        self.state.cache_clear()
        return self.game.last_action
