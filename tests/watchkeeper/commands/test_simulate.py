import pytest

from rules.registry import installed
from tests.support.processes import free_port


@pytest.mark.parametrize("ruleset", installed())
def test_one_seed_plays_one_campaign_on_any_server(laptop, ruleset):
    simulate = ("watchkeeper", "simulate", "--ruleset", ruleset, "--seed", 7)
    throwaway, ours = laptop.run(*simulate), laptop.run(*simulate, "--url", laptop.start().url)
    assert (throwaway.returncode, throwaway.stderr) == (0, "")
    assert "The campaign ends" in throwaway.stdout
    assert ours.stdout == throwaway.stdout


def test_an_unknown_ruleset_or_server_gives_one_line(laptop):
    for options, told in (
        (["--ruleset", "chess"], "arctic-strike"),
        (["--ruleset", "arctic-strike", "--url", f"http://127.0.0.1:{free_port()}"], "Cannot reach"),
    ):
        result = laptop.run("watchkeeper", "simulate", *options)
        assert (result.returncode, len(result.stderr.splitlines()), told in result.stderr) == (1, 1, True)
