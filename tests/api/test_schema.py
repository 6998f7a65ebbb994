import importlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from uuid import uuid4

from drf_spectacular.validation import validate_schema
from jsonschema import Draft202012Validator

from tests.releases.fixtures import RELEASES, read_json
from tests.support import CHECKOUT
from tests.support.arctic import NORD, contest, fight
from tests.support.remote import Campaign

COMMITTED = CHECKOUT / "docs" / "openapi.json"


def run(*command, cwd):
    programs = Path(sys.executable).parent
    environment = {**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-2000:]
    return done.stdout + done.stderr


def test_the_schema_is_valid_openapi_with_one_plain_name_for_each_model(http):
    response = http.get("schema")
    schema = response.json()
    validate_schema(schema)
    names = set(schema["components"]["schemas"])
    assert schema["openapi"] == "3.1.0"
    assert set(re.findall(r'#/components/schemas/([^"]+)', response.text)) <= names
    assert {"ArcticStrikeAllocateFighters", "ArcticStrikeView", "IssueRuling"} <= names
    # pydantic tells two models of one name apart by their modules, which would make a module's name public.
    assert [name for name in names if not name.isalnum()] == []


def test_the_schema_is_at_most_three_fifths_of_the_first_releases(http):
    documents = (http.get("schema").json(), read_json(RELEASES[0] / "openapi.json.gz"))
    today, released = (len(json.dumps(each, separators=(",", ":"))) for each in documents)
    assert today <= 0.6 * released


def test_what_the_server_sends_fits_the_schema_and_a_stray_field_does_not(http):
    components, campaign = http.get("schema").json()["components"], Campaign(http).start()

    def fits(name, body):
        return Draft202012Validator(
            {"components": components, "$ref": f"#/components/schemas/{name}"}
        ).is_valid(body)

    state, sent = campaign.state(NORD), {"id": str(uuid4()), "type": "ring_bell", "data": {"hour": 1}}
    assert (fits("State", state), fits("State", {**state, "ruleset": "next-war"})) == (True, False)
    assert (fits("ActionRequest", sent), fits("ActionRequest", {**sent, "huor": 1})) == (True, False)


def test_the_committed_schema_is_current(http):
    """`make docs` rewrites it."""
    current = http.get("schema").text == COMMITTED.read_text(encoding="utf-8")
    assert current


def test_each_example_fits_its_schema(http):
    components = http.get("schema").json()["components"]
    examples = {
        name: shape["examples"][0] for name, shape in components["schemas"].items() if "examples" in shape
    }
    assert len(examples) > 100
    for name, example in examples.items():
        Draft202012Validator({"components": components, "$ref": f"#/components/schemas/{name}"}).validate(
            example
        )


def test_schemathesis_finds_no_500_and_no_answer_outside_the_schema(live, tmp_path):
    campaign = Campaign(live.http).start()
    contest(campaign, "bodo", 1, 3)
    fight(campaign)
    report = campaign.events("combat_reported")[0]["action"]
    dispute = campaign.act(NORD, "raise_dispute", action=report, complaint="No")["id"]
    campaign.act("umpire", "issue_ruling", reason="Quite", dispute=dispute, void=[report])
    (tmp_path / "schemathesis.toml").write_text(f"""
        headers = {{ Authorization = "Bearer {campaign.seats["umpire"]["token"]}" }}
        parameters = {{ campaign = "{campaign.id}", "path.name" = "arctic-strike", "path.seat" = "hall" }}
        [[operations]]
        include-operation-id = ["create_campaign", "list_campaigns", "read_roster", "import_campaign"]
        headers = {{ Authorization = "Bearer {live.env["WATCHKEEPER_ORGANISER_TOKEN"]}" }}
    """)
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = (
        f"--checks {checks} --seed 1 --max-examples 12 --phases examples,fuzzing --generation-database none"
    )
    endless = ("--exclude-operation-id", "stream_events")
    output = run(
        "schemathesis",
        "run",
        f"{live.url}/api/v1/schema",
        *options.split(),
        *endless,
        "--suppress-health-check",
        "all",
        cwd=tmp_path,
    )
    assert int(re.search(r"(\d+) generated", output)[1]) > 150
    assert "Traceback" not in live.output()


def test_a_generated_client_joins_acts_and_reads_state(live, tmp_path, monkeypatch):
    (tmp_path / "config.yml").write_text("post_hooks: []")
    options = ("--meta", "none", "--config", "config.yml", "--output-path", "generated")
    output = run("openapi-python-client", "generate", "--path", COMMITTED, *options, cwd=tmp_path)
    assert "Unable to" not in output
    monkeypatch.syspath_prepend(tmp_path)
    sdk, models = importlib.import_module("generated"), importlib.import_module("generated.models")
    join, send, read = (
        importlib.import_module(f"generated.api.{name}").sync
        for name in ("join.join", "campaigns.send_action", "campaigns.get_state")
    )
    code = Campaign(live.http).start().seats[NORD]["join_code"]
    joined = join(client=sdk.Client(live.url), body=models.JoinRequest(code=code))
    client = sdk.AuthenticatedClient(live.url, token=joined.token)
    data = models.ArcticStrikeReportCombat(battlegroup=NORD, hour=1)
    action = models.ArcticStrikeReportCombatRequest(id=uuid4(), type_="report_combat", data=data)
    (event,) = send(joined.campaign, client=client, body=action).events
    assert isinstance(event, models.ArcticStrikeCombatReportedEvent)
    assert read(joined.campaign, client=client).game.battlegroups[NORD].fought_this_hour is True
