from api.routes import tables
from api.throttles import Throttle
from rules.tables.exporting import as_csv
from tests.support.remote import Campaign
from tests.support.tables import MINES, SHIPPED, shipped

FILE = MINES.read_bytes()


def test_a_file_is_read_audited_patched_converted_and_drawn_with_no_token(http):
    found = http.post("tables/read", content=FILE).json()
    assert found == http.post("tables/read", files={"file": FILE}).json()

    def post(route, **more):
        return http.post(f"tables/{route}", json={"table": found["table"], **more})

    assert post("audit").json() == found["audit"]
    assert [(warp["column"], warp["chance"]) for warp in found["audit"]["warps"]] == [("6", "4/9")]
    assert post("odds", column="5").json()["odds"][0]["chances"][-1]["chance"] == "1/2"
    assert post("patch", patch="mines").json()["audit"]["sound"]
    assert post("patch", patch="flak-suppression").json()["rule"] == "NW-11"
    assert post("convert").json()["largest_move"] == "1/36"
    assert post("chart").headers["Content-Type"] == "image/svg+xml"
    assert http.post("tables/read", content=post("csv").content).json() == found


def test_a_faulty_file_is_refused_with_its_cell_and_hints_can_mend_it(http):
    file = FILE.replace(b"7,-,-", b"7,-,X")
    response = http.post("tables/read", content=file)
    (fault,) = response.json()["errors"]
    assert (response.status_code, fault["row"], fault["column"]) == (400, 7, "C")
    assert http.post("tables/read", content=file, params={"results": "-,X,S"}).status_code == 200


def test_one_address_cannot_keep_the_workshop_busy(http, monkeypatch):
    monkeypatch.setattr(tables, "WORKSHOP", Throttle("requests", burst=50, per_second=0.001))
    assert [http.post("tables/read", content=FILE).status_code for _ in range(3)] == [200, 200, 429]


def test_an_owners_file_goes_from_an_umpire_into_the_log(http):
    ruleset, name = SHIPPED[0]
    campaign = Campaign(http, ruleset)
    file = as_csv(shipped(ruleset, name).revised(title="From the box", stand_in=False))
    assert http.get(f"rulesets/{ruleset}/tables").json()["tables"][name]["stand_in"]
    assert campaign.request("POST", "hall", f"tables/{name}", content=file).status_code == 403
    assert campaign.request("POST", "umpire", "tables/weather", content=file).status_code == 404
    table = campaign.request("POST", "umpire", f"tables/{name}", content=file).json()["table"]
    campaign.act("umpire", "load_table", name=name, table=table)
    assert campaign.events("table_loaded", "hall")[0]["data"]["table"] == table
    assert campaign.view("hall")["tables"][name]["title"] == "From the box"
    assert 'type="file"' not in campaign.page("hall", f"table/{name}").text
