"""A small Watchkeeper client that loses nothing and doubles nothing. docs/clients.md explains it.

    python client.py phone.db join http://192.168.1.5:8000 ACDEF-HJKMN
    python client.py phone.db act report_combat '{"battlegroup": "brigade-nord", "hour": 1}'
    python client.py phone.db follow

It needs only httpx.
"""

import json
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

import httpx

Json = dict[str, Any]

TABLES = """
CREATE TABLE IF NOT EXISTS seat (whose TEXT, url TEXT, token TEXT);
CREATE TABLE IF NOT EXISTS outbox (number INTEGER PRIMARY KEY, action TEXT, receipt TEXT);
CREATE TABLE IF NOT EXISTS events (seq INTEGER PRIMARY KEY, hash TEXT, event TEXT);
"""


class Offline(Exception):
    """Try again after `wait` seconds. Nothing is lost."""

    def __init__(self, wait: float = 1) -> None:
        self.wait = wait


class Client:
    def __init__(self, file: str) -> None:
        self.store = sqlite3.connect(file)
        self.store.executescript(TABLES)
        self.http = httpx.Client(timeout=30, trust_env=False)  # Three keep-alives long.

    def join(self, server: str, code: str) -> None:
        api = f"{server.rstrip('/')}/api/v1"
        joined = _checked(self.http.post(f"{api}/join", json={"code": code})).json()
        url = f"{api}/campaigns/{joined['campaign']}"
        whose = f"{joined['campaign']}/{joined['seat']}"
        if self.store.execute("SELECT 1 FROM seat WHERE whose != ?", (whose,)).fetchone():
            raise SystemExit("This file holds another seat's outbox. Use one file for each seat.")
        with self.store:
            self.store.execute("DELETE FROM seat")
            self.store.execute("INSERT INTO seat VALUES (?, ?, ?)", (whose, url, joined["token"]))

    def tap(self, type: str, data: Json, hour: int | None = None) -> str:
        """The action gets its ID and is on disk before anything is sent."""
        action = {
            "id": str(uuid4()),
            "type": type,
            "data": data,
            "hour": hour,
            "occurred_at": datetime.now(UTC).isoformat(),
        }
        with self.store:
            self.store.execute("INSERT INTO outbox (action) VALUES (?)", (json.dumps(action),))
        return str(action["id"])

    def flush(self) -> list[Json]:
        """Send whatever has no receipt yet. If the answer is lost, the same actions go again."""
        self._check_receipts()
        receipts, most = [], 500
        unanswered = "SELECT number, action FROM outbox WHERE receipt IS NULL ORDER BY number LIMIT ?"
        while rows := self.store.execute(unanswered, (most,)).fetchall():
            batch = json.dumps({"actions": [json.loads(action) for _, action in rows]})
            response = self._send("POST", "actions/batch", content=batch)
            if response.status_code == 413 and len(rows) > 1:
                most = len(rows) // 2
                continue
            answered = _checked(response).json()["receipts"]
            with self.store:
                for (number, _), receipt in zip(rows, answered, strict=True):
                    self.store.execute(
                        "UPDATE outbox SET receipt = ? WHERE number = ?", (json.dumps(receipt), number)
                    )
            receipts += answered
        return receipts

    def state(self) -> Json:
        state: Json = _checked(self._send("GET", "state")).json()
        return state

    def follow(self) -> Iterator[Json]:
        """Each entry after the last one kept, until the connection drops."""
        last = self.store.execute("SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1").fetchone()
        response = self._send("GET", "stream", params={"after": last[0], "hash": last[1]} if last else {})
        if response.status_code == 409:
            self._start_over()
            raise Offline(0)
        with suppress(httpx.TransportError):
            try:
                for line in _checked(response).iter_lines():
                    if line.startswith("data: "):
                        event = json.loads(line.removeprefix("data: "))
                        with self.store:
                            self.store.execute(
                                "INSERT INTO events VALUES (?, ?, ?)",
                                (event["seq"], event["hash"], json.dumps(event)),
                            )
                        yield event
            finally:
                response.close()
        raise Offline

    def _check_receipts(self) -> None:
        """Receipts can be ahead of the cursor, so the log must also still have the furthest of them."""
        furthest = "SELECT max(receipt ->> '$.checkpoint.seq'), receipt ->> '$.checkpoint.hash' FROM outbox"
        seq, hash = self.store.execute(f"{furthest} WHERE receipt ->> 'status' = 'accepted'").fetchone()
        if (
            seq
            and self._send("GET", "events", params={"after": seq, "hash": hash, "limit": 1}).status_code
            == 409
        ):
            self._start_over()

    def _start_over(self) -> None:
        """The server was restored from a backup: read its log afresh, and send it what it may have lost."""
        with self.store:
            self.store.execute("DELETE FROM events")
            self.store.execute("UPDATE outbox SET receipt = NULL WHERE receipt ->> 'status' = 'accepted'")

    def _send(self, method: str, route: str, **more: Any) -> httpx.Response:
        url, token = self.store.execute("SELECT url, token FROM seat").fetchone() or sys.exit("Join first.")
        request = self.http.build_request(
            method, f"{url}/{route}", headers={"Authorization": f"Bearer {token}"}, **more
        )
        try:
            response = self.http.send(request, stream=True)
            if route != "stream" or not response.is_success:
                response.read()
        except httpx.TransportError:
            raise Offline from None
        return response


def _checked(response: httpx.Response) -> httpx.Response:
    if response.status_code == 429 or response.is_server_error:
        raise Offline(float(response.headers.get("Retry-After", 1)))
    if response.is_error:  # Such as 401, after the seat was reissued. The outbox waits for the next join.
        raise SystemExit(response.json()["detail"])
    return response


def main(file: str, command: str, *arguments: str) -> None:
    client = Client(file)
    if command == "join":
        return client.join(*arguments)
    if command == "act":
        client.tap(arguments[0], json.loads(arguments[1]))
    while True:
        try:
            for receipt in client.flush():
                print(receipt["status"], receipt["detail"] or "")
            if command == "act":
                return None
            for event in client.follow():
                print(event["seq"], event.get("text", "(face down)"), flush=True)
        except Offline as offline:
            if command == "act":
                return print("waiting in the outbox")
            time.sleep(offline.wait)


if __name__ == "__main__":
    if (sys.argv[2:3], len(sys.argv)) not in ((["join"], 5), (["act"], 5), (["follow"], 3)):
        sys.exit(__doc__)
    main(*sys.argv[1:])
