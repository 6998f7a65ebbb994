"""How `watchkeeper doctor` gets its findings: from the server if one answers, or else from the data."""

from contextlib import suppress

import httpx
from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from api.routes.service import Health
from watchkeeper import data_folder, installation
from watchkeeper.failure import Failure
from web import readiness
from web.readiness import Finding, Verdict


def examine(url: str | None) -> list[Finding]:
    if not (address := url or _own_server()):
        start = "Start it with watchkeeper serve, then run this again to check its address, copy and bells."
        return [_server("wrong", f"No server is using {data_folder.location()}. {start}"), *_of_data()]
    try:
        # Our own server's certificate names the address that phones use, which this is not.
        with httpx.Client(base_url=address, timeout=15, trust_env=False, verify=bool(url)) as http:
            return _ask(http, address)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        reason = str(error).rstrip(".")
    except ValueError:
        reason = "something else does"
    told = f"No Watchkeeper answers at {address} ({reason}). Check the address, or start the server again."
    return [_server("wrong", told), *(() if url and not data_folder.database().exists() else _of_data())]


def _own_server() -> str | None:
    """A server that was killed leaves its address behind, but not its hold on the folder."""
    with suppress(OSError):
        address = (data_folder.location() / data_folder.ADDRESS).read_text("utf-8").strip()
        try:
            with installation.hold_data_folder():
                return None if connection.vendor == "sqlite" else address
        except Failure:
            return address
    return None


def _ask(http: httpx.Client, address: str) -> list[Finding]:
    health = Health.model_validate_json(http.get("/api/v1/health").content)
    answers = _server("ok", f"It answers at {address}.")
    if token := settings.ORGANISER_TOKEN:
        response = http.get("/doctor", headers={b"Authorization": f"Bearer {token}".encode()})
        if response.is_success:
            return [answers, *readiness.Report.model_validate_json(response.content).findings]
    rest = "For the other checks, name its data folder with --data, or set WATCHKEEPER_ORGANISER_TOKEN."
    return [
        _server("check", f"{answers.text} {rest}"),
        *([readiness.full_disk()] if health.disk_full else []),
        *readiness.of_health(health),
    ]


def _of_data() -> list[Finding]:
    if connection.vendor == "sqlite" and not data_folder.database().is_file():
        told = f"There is none in {data_folder.location()}. Name its folder with --data."
        return [Finding(topic="Data", verdict="wrong", text=told)]
    try:
        with installation.plain_database_errors():
            migrations = MigrationExecutor(connection)
            if migrations.migration_plan(migrations.loader.graph.leaf_nodes()):
                told = "It is from an earlier release. Take a backup, then start the server to upgrade it."
                return [Finding(topic="Data", verdict="check", text=told)]
            return readiness.of_installation(serving=False)
    except Failure as failure:
        return [Finding(topic="Data", verdict="wrong", text=str(failure))]


def _server(verdict: Verdict, text: str) -> Finding:
    return Finding(topic="Server", verdict=verdict, text=text)
