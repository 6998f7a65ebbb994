"""Records what each seat saw in a campaign: `python -m tests.campaign_logs.record NAME.jsonl`.

A log is never recorded again: it is what shows that old logs still open and still mean the same. Its views
are, when a view gains a field, and that difference is reviewed like any other change to the API.
"""

import json
import sys
from pathlib import Path

from rules.chain import Entry
from rules.registry import installed
from rules.replay import replay
from rules.views import view_state


def read_log(file):
    lines = [json.loads(line) for line in file.read_text().splitlines()[:-1]]
    entries = [
        Entry(each["seq"], json.loads(each["body"])["audience"], each["body"], each["hash"]) for each in lines
    ]
    return installed()[json.loads(entries[0].body)["data"]["ruleset"]], entries


def views_at(ruleset, entries, seq):
    state = replay(ruleset, entries[:seq])
    return {
        name: view_state(ruleset, state, seat, ended=state.ended).model_dump(
            mode="json", include={"clock", "game"}
        )
        for name, seat in state.seats.items()
    }


def record(file):
    ruleset, entries = read_log(file)
    secret = [entry.seq for entry in entries if entry.audience != "everyone"]
    telling = secret or [entry.seq for entry in entries]  # A ruleset may have no secrets.
    moments = []
    for seq in (telling[2], telling[len(telling) // 2], len(entries) - 1):
        alike = {}
        for seat, view in views_at(ruleset, entries, seq).items():
            alike.setdefault(json.dumps(view), []).append(seat)
        moments += [{"seq": seq, "seats": seats, "view": json.loads(view)} for view, seats in alike.items()]
    file.with_suffix(".views.json").write_text("[\n" + ",\n".join(map(json.dumps, moments)) + "\n]\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
