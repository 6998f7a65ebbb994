"""A small Watchkeeper client that loses nothing and doubles nothing. docs/clients.md explains it.

    python client.py phone.db join http://192.168.1.5:8000 ACDEF-HJKMN
    python client.py phone.db act report_combat '{"battlegroup": "brigade-nord", "hour": 1}'
    python client.py phone.db follow
    python client.py phone.db move http://192.168.1.9:8000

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
CREATE TABLE IF NOT EXISTS stamps (seq INTEGER PRIMARY KEY, stamp TEXT);
CREATE TABLE IF NOT EXISTS lost (number INTEGER PRIMARY KEY);
"""
STAMP = "Watchkeeper-Stamp"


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
        api = f"{_address(server)}/api/v1"
        joined = _checked(self.http.post(f"{api}/join", json={"code": code})).json()
        url = f"{api}/campaigns/{joined['campaign']}"
        whose = f"{joined['campaign']}/{joined['seat']}"
        if self.store.execute("SELECT 1 FROM seat WHERE whose != ?", (whose,)).fetchone():
            raise SystemExit("This file holds another seat's outbox. Use one file for each seat.")
        with self.store:
            self.store.execute("DELETE FROM seat")
            self.store.execute("INSERT INTO seat VALUES (?, ?, ?)", (whose, url, joined["token"]))

    def move(self, server: str) -> None:
        """To another laptop. The token works there too, and the outbox and the receipts stay."""
        with self.store:
            url = "? || substr(url, instr(url, '/api/v1/'))"
            self.store.execute(f"UPDATE seat SET url = {url}", (_address(server),))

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
        self._hand_in("number IN lost")  # To learn whether the umpire has recovered them.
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
                    self._keep_receipt(number, receipt)
            receipts += answered
        return receipts

    def state(self) -> Json:
        state: Json = _checked(self._send("GET", "state")).json()
        return state

    def follow(self) -> Iterator[Json]:
        """Each entry after the last one kept, until the connection drops."""
        last = self.store.execute("SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1").fetchone()
        response = self._send("GET", "stream", params={"after": last[0], "hash": last[1]} if last else {})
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

    def _start_over(self) -> None:
        """The server was restored from a backup: hand in what it may have lost, and read its log afresh."""
        self._hand_in("receipt ->> 'proof' NOT NULL")
        response = _checked(
            self._send("POST", "lost", json={"actions": []})
        )  # The stamp alone may tell of a bell.
        with self.store:
            self.store.execute("DELETE FROM events")
            self.store.execute("DELETE FROM stamps")
        self._keep_stamp(response)

    def _hand_in(self, which: str) -> None:
        rows = self.store.execute(f"SELECT number, action, receipt ->> 'proof' FROM outbox WHERE {which}")
        left = rows.fetchall()
        while left:
            some, left = left[:100], left[100:]
            actions = [
                {"action": json.loads(action), "receipt": {"proof": proof}} for _, action, proof in some
            ]
            answers = _checked(self._send("POST", "lost", json={"actions": actions})).json()["actions"]
            with self.store:
                for (number, *_), answer in zip(some, answers, strict=True):
                    self.store.execute("DELETE FROM lost WHERE number = ?", (number,))
                    if answer["status"] == "waiting":  # It is not accepted until the umpire has recovered it.
                        self.store.execute("INSERT INTO lost VALUES (?)", (number,))
                    elif answer["receipt"] or answer["status"] == "refused":
                        self._keep_receipt(number, answer["receipt"] or answer)

    def _keep_receipt(self, number: int, receipt: Json) -> None:
        self.store.execute("UPDATE outbox SET receipt = ? WHERE number = ?", (json.dumps(receipt), number))

    def _keep_stamp(self, response: httpx.Response) -> None:
        if stamp := response.headers.get(STAMP):
            with self.store:
                self.store.execute("INSERT OR IGNORE INTO stamps VALUES (?, ?)", (stamp.split(".")[0], stamp))
                self.store.execute("DELETE FROM stamps WHERE seq < (SELECT max(seq) FROM stamps)")

    def _send(self, method: str, route: str, **more: Any) -> httpx.Response:
        """With the furthest stamp, so that a server with another history answers 409 and does nothing."""
        url, token = self.store.execute("SELECT url, token FROM seat").fetchone() or sys.exit("Join first.")
        headers = {"Authorization": f"Bearer {token}"}
        headers |= dict(self.store.execute("SELECT ?, stamp FROM stamps", (STAMP,)))
        request = self.http.build_request(method, f"{url}/{route}", headers=headers, **more)
        try:
            response = self.http.send(request, stream=True)
            if route != "stream" or not response.is_success:
                response.read()
        except httpx.TransportError:
            raise Offline from None
        if route != "lost":
            if response.status_code in (401, 409):  # After a 401, the seat itself may be among what was lost.
                self._start_over()
                raise Offline(0 if response.status_code == 409 else 5)
            self._keep_stamp(response)
        return response


def _address(typed: str) -> str:
    return (typed if "://" in typed else f"http://{typed}").rstrip("/")


def _checked(response: httpx.Response) -> httpx.Response:
    if response.status_code == 429 or response.is_server_error:
        raise Offline(float(response.headers.get("Retry-After", 1)))
    if response.is_error:  # The seat was reissued, or this is the old laptop. The outbox waits.
        raise SystemExit(response.json()["detail"])
    return response


def main(file: str, command: str, *arguments: str) -> None:
    client = Client(file)
    if command in ("join", "move"):
        return client.join(*arguments) if command == "join" else client.move(*arguments)
    if command == "act":
        client.tap(arguments[0], json.loads(arguments[1]))
    while True:
        try:
            for receipt in client.flush():
                print(receipt["status"], receipt["detail"] or "")
            for (lost,) in client.store.execute("SELECT action ->> 'type' FROM outbox WHERE number IN lost"):
                print("lost in a restore, and handed in for the umpire:", lost)
            if command == "act":
                return None
            for event in client.follow():
                print(event["seq"], event.get("text", "(face down)"), flush=True)
        except Offline as offline:
            if command == "act" and offline.wait:
                return print("waiting in the outbox")
            time.sleep(offline.wait)


if __name__ == "__main__":
    if (sys.argv[2:3], len(sys.argv)) not in ((["join"], 5), (["act"], 5), (["follow"], 3), (["move"], 4)):
        sys.exit(__doc__)
    main(*sys.argv[1:])
