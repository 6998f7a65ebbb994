import json

import pytest
from typer.testing import CliRunner

from tests.support.arctic import contest
from watchkeeper.cli import app


def verify(*arguments):
    result = CliRunner().invoke(app, ["verify", *map(str, arguments)], catch_exceptions=False)
    return result.exit_code, result.output.splitlines()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_seats_export_holds_the_receipt_that_its_phone_kept(campaign, tmp_path, encoding):
    receipt = contest(campaign.start(), "bodo", 1, 3)
    (tmp_path / "log").write_text(campaign.get("pact-staff", "export").text, encoding, newline="\r\n")
    for kept in (receipt, receipt["checkpoint"], campaign.state("hall")):
        (tmp_path / "kept").write_text(json.dumps(kept), encoding)
        status, lines = verify(tmp_path / "log", "--checkpoint", tmp_path / "kept")
        assert (status, lines[1][:11], lines[2][-2:]) == (0, "It contains", "2.")


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\0\0", b"Side,CV\n", b'{"name": 1}', b"[" * 100_000])
def test_a_file_that_is_not_an_export_gets_one_line(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    status, (line,) = verify(tmp_path / "file")
    assert (status, line[:32]) == (1, "This is not a Watchkeeper export")
