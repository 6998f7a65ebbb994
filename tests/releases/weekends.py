"""An installation in mid-play, as a release stored it, beside all that its seats had been told."""

import shutil
import subprocess
from contextlib import suppress
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from rules.testing.random_play import random_ruling, vary
from tests.releases.fixtures import write_json, write_text
from tests.support import ORGANISER
from tests.support.processes import POSTGRES_PROGRAMS, Deployment
from tests.support.random_play import busy_seats
from tests.support.remote import Campaign, bearer

BOTS_ACTIONS = 30


def random_move(campaign, random, seats, avoid):
    """From what the server says that each seat is allowed."""
    for seat in random.sample(sorted(seats), len(seats)):
        allowed = [each for each in campaign.state(seat)["allowed_actions"] if each["type"] not in avoid]
        if allowed:
            action = random.choice(allowed)
            return seat, action["type"], vary(random, action["editable"], random.choice(action["choices"]))
    raise AssertionError("no seat can do anything")


class Enough(Exception):
    pass


class Resumed(Campaign):
    """A campaign that is there already."""

    def __init__(self, http, id, seats):
        self.http, self.id, self.seats = http, id, seats


class Witnessed(Resumed):
    """Keeps every action that is sent, with its answer."""

    def __init__(self, http, ruleset):
        body = http.get(f"rulesets/{ruleset.name}").json()["sample"] | {"dice_seed": "a release"}
        sides = {seat.side for seat in ruleset.seats(ruleset.initial(ruleset.sample)) if seat.side}
        body["seats"] = {f"{side}-umpire": {"role": "umpire", "side": side} for side in sorted(sides)}
        super().__init__(http, **http.post("campaigns", json=body, headers=bearer(ORGANISER)).json())
        self.sent, self.withdrawn = [], {}

    def request(self, method, seat, route, **request):
        response = super().request(method, seat, route, **request)
        if route == "actions":
            told = {"status": response.status_code, "answer": response.json()}
            self.sent.append({"seat": seat, "action": request["json"], **told})
        return response

    def offered(self, seat, action):
        offers = self.state(seat)["allowed_actions"]
        return [choice for each in offers if each["type"] == action for choice in each["choices"]]

    def join(self, name):
        (card,) = [each for each in self.read("umpire", "seats")["seats"] if each["name"] == name]
        token = self.http.post("join", json={"code": card["join_code"]}).json()["token"]
        self.seats[name] = {key: card[key] for key in ("role", "side", "join_code")} | {"token": token}


class Hall:
    """Bots play, until they have had enough."""

    def __init__(self, campaign):
        self.campaign, self.state = campaign, campaign.state

    def ask(self, seat, question, data):
        return self.campaign.request("POST", seat, "questions", json={"type": question, "data": data}).json()

    def act(self, *action):
        if len(self.campaign.sent) >= BOTS_ACTIONS:
            raise Enough
        return self.campaign.act(*action)["id"]


def record(folder, rulesets, **environment):
    """Returns the campaigns' exports."""
    with TemporaryDirectory() as scratch, Deployment("laptop", Path(scratch)) as laptop:
        laptop.env |= environment
        (laptop.folder / "data").mkdir()
        (laptop.folder / "data" / "organiser-token").write_text(laptop.env.pop("WATCHKEEPER_ORGANISER_TOKEN"))
        laptop.start()
        campaigns = {ruleset.name: _play(Witnessed(laptop.http, ruleset), ruleset) for ruleset in rulesets}
        seen = {name: _seen(campaign) for name, campaign in campaigns.items()}
        exports = [campaign.get("umpire", "export").text for campaign in campaigns.values()]
        folder.mkdir(parents=True, exist_ok=True)
        assert laptop.run("watchkeeper", "backup", folder / "backup.zip").returncode == 0
        laptop.kill()  # As a laptop dies, with its last commits still in the write-ahead log.
        shutil.make_archive(folder / "data", "zip", laptop.folder / "data")
        laptop.start()
        for name, campaign in campaigns.items():
            seen[name]["then"] = _afterwards(campaign)
    write_json(folder / "seen.json.gz", seen)
    return exports


def record_postgresql(folder):
    with TemporaryDirectory() as scratch, Deployment("server", Path(scratch)) as server:
        assert server.run("watchkeeper", "restore", folder / "backup.zip").returncode == 0
        dump = [POSTGRES_PROGRAMS / "pg_dump", "--no-owner", server.env["DATABASE_URL"]]
        write_text(folder / "postgresql.sql.gz", subprocess.check_output(dump, text=True))


def _play(campaign, ruleset):
    random = Random(1)
    with suppress(Enough):
        ruleset.bots(Hall(campaign), random)
    _change_seats(campaign)
    players = [name for name in busy_seats(campaign.seats) if campaign.seats[name]["role"] != "umpire"]
    engines = [each["type"] for each in campaign.http.get(f"rulesets/{ruleset.name}").json()["actions"]]
    engines = set(engines) - {action.tag for action in ruleset.actions}
    rulings = take_backs = 0
    while rulings < 4 or not take_backs or not _is_sealed(campaign, ruleset):
        assert len(campaign.sent) < 400, f"random play of {ruleset.name} never came to what is wanted"
        if rulings < 4:
            orders = random_ruling(random, campaign.events())
            rulings += campaign.send("umpire", "issue_ruling", orders).is_success
        try:
            seat, *move = random_move(campaign, random, players, engines)
        except AssertionError:  # The players wait for the umpire.
            seat, *move = random_move(campaign, random, ["umpire"], engines - {"ring_bell"})
        campaign.act(seat, *move)
        for choice in () if take_backs else campaign.offered(seat, "take_back"):
            take_backs += campaign.send(seat, "take_back", choice).is_success
    staff = next(name for name in players if campaign.seats[name]["role"] == "staff")
    public = [event["action"] for event in campaign.events(seat="hall") if event.get("input")]
    campaign.act(staff, "raise_dispute", action=public[1], complaint="Was it so?")
    assert campaign.send(staff, "withdraw_dispute", dispute="none").status_code == 422
    return campaign


def _change_seats(campaign):
    """A seat is added and one is handed over. Where forces can come late, one does, and one is voided."""
    campaign.act("umpire", "add_seat", name="press", role="spectator")
    campaign.act("umpire", "reissue_seat", seat="press", player="The club's newsletter")
    campaign.join("press")
    for voided in (False, True):
        for choice in campaign.offered("umpire", "add_battlegroup")[:1]:
            added, name = campaign.act("umpire", "add_battlegroup", choice), choice["battlegroup"]["id"]
            campaign.join(name)
            if voided:
                campaign.act("umpire", "issue_ruling", reason="They never came", void=[added["id"]])
                campaign.withdrawn[name] = campaign.seats.pop(name)


def _is_sealed(campaign, ruleset):
    """Whether a side has a secret from the hall, if the ruleset's play has had any."""
    own = {event.tag for event in ruleset.events}
    secrets = any(event["audience"] != "everyone" and event["type"] in own for event in campaign.events())
    return not secrets or campaign.view("umpire") != campaign.view("hall")


def _seen(campaign):
    last = campaign.state()["seq"]
    past = [{"as_of": seq, "history": each} for seq in (1, last // 2) for each in ("known", "corrected")]
    lists = [
        ("events", {}),
        ("events", {"history": "corrected"}),
        ("disputes", {}),
        ("rulings", {}),
        ("refusals", {}),
    ]
    asked = [(seat, "state", {}) for seat in campaign.seats]
    for seat in busy_seats(campaign.seats):
        asked += [(seat, *each) for each in (*lists, *(("state", query) for query in past))]
    return {
        "id": campaign.id,
        "seats": campaign.seats,
        "withdrawn": campaign.withdrawn,
        "sent": list(campaign.sent),
        "read": [
            {"seat": seat, "route": route, "query": query, "answer": campaign.read(seat, route, **query)}
            for seat, route, query in asked
        ],
    }


def _afterwards(campaign):
    """What the release made of a ruling that reaches far back, and of more play."""
    random, before = Random(2), len(campaign.sent)
    voids = (
        {"reason": "It never happened", "void": [each["action"]["id"]]} for each in campaign.sent[:before]
    )
    for orders in islice(voids, BOTS_ACTIONS):
        preview = campaign.request("POST", "umpire", "rulings/preview", json=orders).json()
        if preview.get("differences") and not (preview["broken"] or preview["provisional"]):
            campaign.act("umpire", "issue_ruling", orders)
            break
    assert len(campaign.sent) > before, "no early action can be voided"
    views = [campaign.view()]
    for _ in range(12):
        avoid = ("end_campaign", "reissue_seat", "take_back", "pause_clock", "resume_clock", "extend_hour")
        campaign.act(*random_move(campaign, random, busy_seats(campaign.seats), avoid))
        views.append(campaign.view())
    steps = zip(campaign.sent[before:], views, strict=True)
    return [{"seat": sent["seat"], "action": sent["action"], "game": view} for sent, view in steps]
