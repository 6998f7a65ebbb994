"""A campaign on this process's database whose phones keep what they are told, and which can be set back."""

import io
from datetime import datetime
from uuid import UUID

from django.db import connection, transaction

from campaigns import models, snapshots, submitting, transfer, triggers
from rules.engine.log.verification import Verifier
from tests.support.forgery import proved
from tests.support.remote import Campaign

STAMP = "Watchkeeper-Stamp"
_TABLES = {
    models.Campaign: "pk",
    models.Seat: "campaign",
    models.Token: "seat__campaign",
    models.Entry: "campaign",
    models.Receipt: "campaign",
    models.HandIn: "campaign",
    models.Snapshot: "campaign",
}


class Phones(Campaign):
    def __init__(self, *args, **setup):
        self.kept, self.stamps = {}, {}
        super().__init__(*args, **setup)

    def request(self, method, seat, route, headers=None, **request):
        response = super().request(method, seat, route, headers, **request)
        if route == "actions" and response.status_code == 201 and "proof" in response.json():
            self.kept.setdefault(seat, []).append({"action": request["json"], "receipt": response.json()})
        if STAMP in response.headers and route != "lost":
            self.stamps[seat] = response.headers[STAMP]
        return response

    def post_lost(self, seat, actions, stamp=None):
        return self.request("POST", seat, "lost", {STAMP: stamp} if stamp else {}, json={"actions": actions})

    def hand_in(self, *seats):
        """Each with its stamp of before the restore."""
        for seat in seats or {*self.kept, *self.last_stamps}:
            response = self.post_lost(seat, self.kept.get(seat, []), self.last_stamps.get(seat))
            assert response.status_code == 200, response.text
        return self

    def recover(self):
        return self.act("umpire", "recover_lost")

    def back_up(self):
        self._backup = {model: list(self._rows(model)) for model in _TABLES}
        return self

    @transaction.atomic
    def restore(self):
        self.last_stamps = dict(self.stamps)
        with connection.cursor() as cursor:
            for table in triggers.HISTORY:
                named = f"{table}_no_delete" if connection.vendor == "sqlite" else f"append_only ON {table}"
                cursor.execute(f"DROP TRIGGER {named}")
            for model in reversed(_TABLES):
                self._rows(model).delete()
            for model, rows in self._backup.items():
                model._base_manager.bulk_create(rows)
            connection.check_constraints()
        triggers.install("default")
        transfer.mark_restored("default")
        snapshots.forget()
        return self

    def _rows(self, model):
        return model._base_manager.filter(**{_TABLES[model]: self.id})


def timer_rings(campaign, time):
    time.now = datetime.fromisoformat(campaign.state("hall")["clock"]["next_bell_at"])
    submitting.ring(UUID(campaign.id), campaign.hour)


def lost(campaign, **query):
    return campaign.read("umpire", "lost", **query)


def verified(campaign):
    campaign.act("umpire", "end_campaign")
    lines = campaign.get("umpire", "export").text.splitlines()
    assert proved(lines).checked_to == campaign.state()["seq"]
    return Verifier(lambda: lines, io.BytesIO()).verify()
