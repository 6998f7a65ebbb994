"""A campaign played over HTTP."""

from uuid import uuid4

from rules.engine.play.offers import trial_moment
from tests.support import ORGANISER, new_campaign


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


class Campaign:
    def __init__(self, http, ruleset="arctic-strike", **setup):
        response = http.post("campaigns", json=new_campaign(ruleset, **setup), headers=bearer(ORGANISER))
        assert response.status_code == 201, response.text
        self.http, self.id, self.seats = http, response.json()["id"], response.json()["seats"]

    def request(self, method, seat, route, headers=None, **request):
        headers = bearer(self.seats[seat]["token"]) | (headers or {})
        return self.http.request(method, f"campaigns/{self.id}/{route}", headers=headers, **request)

    def get(self, seat, route, **params):
        return self.request("GET", seat, route, params=params)

    def page(self, seat, path="", posted=None):
        cookie = {"Cookie": f"seat.{self.id}.{seat}={self.seats[seat]['token']}"}
        address = self.http.base_url.join(f"/c/{self.id}/{seat}/{path}")
        return self.http.request("POST" if posted else "GET", address, headers=cookie, json=posted)

    def read(self, seat, route, **params):
        response = self.get(seat, route, **params)
        assert response.status_code == 200, response.text
        return response.json()

    def send(self, seat, action, /, data=None, dice=(), id=None, on_behalf_of=None, **fields):
        body = {"id": id or str(uuid4()), "type": action, "data": {**(data or {}), **fields}}
        body |= {"dice": list(dice)} if dice else {}
        body |= {"on_behalf_of": on_behalf_of} if on_behalf_of else {}
        return self.request("POST", seat, "actions", json=body)

    def act(self, *args, **fields):
        response = self.send(*args, **fields)
        assert response.status_code == 201, response.text
        return response.json()

    def start(self):
        self.act("umpire", "start_clock")
        return self

    def bell(self):
        return self.act("umpire", "ring_bell", hour=self.hour)

    @property
    def hour(self):
        return self.state("hall")["clock"]["hour"]  # It has the fewest allowed actions to work out.

    def state(self, seat="umpire", **params):
        return self.read(seat, "state", **params)

    def view(self, seat="umpire", **params):
        return self.state(seat, **params)["game"]

    def moment(self):
        """Only for a campaign on this process's database."""
        from campaigns import models, states

        row = models.Campaign.objects.get(pk=self.id)
        return trial_moment(states.StoredLog(row), states.state_at(row, row.seq))

    def events(self, type=None, seat="umpire"):
        events, after = [], 0
        while after is not None:
            page = self.read(seat, "events", after=after)
            events, after = events + page["events"], page["next"]
        return [event for event in events if type in (None, event.get("type"))]
