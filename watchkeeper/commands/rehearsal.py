"""`watchkeeper simulate --scenario`."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path

from rich.console import Console
from rich.progress import track
from rich.table import Table

from rules.prose import counted
from rules.testing.rehearsal import SIMPLY, Span, Tally, by_bots
from watchkeeper.commands.scenario import read_campaign, with_workbooks
from watchkeeper.commands.terminal import console
from watchkeeper.failure import Failure

BARS = "▁▂▃▄▅▆▇█"


def rehearse(ruleset: str | None, path: Path, seeds: Sequence[int], bells: int) -> None:
    rules, workbooks = with_workbooks()
    if ruleset not in (None, rules.name) or not rules.builder:
        raise Failure(f"--scenario takes a workbook, which is for {rules.name}. Leave out --ruleset.")
    body, tally = read_campaign(rules, workbooks, path), Tally()
    for seed in track(seeds, "Bots are playing", console=Console(stderr=True), transient=True):
        by_bots(rules, rules.builder, body["scenario"], tally, bells, seed)
    console.print(f"{body['name']}: {counted(tally.runs, 'game')}, of at most {counted(bells, 'bell')}.\n")
    for outcome, times in tally.outcomes:
        console.print(f"{times:>5}  {outcome}")
    console.print(f"\n{tally.length}\n")
    console.print(_ranges(tally))
    console.print("\nThese rules never fired, or did nothing:" if tally.idle else "\nEvery rule fired.")
    for rule, text in tally.idle.items():
        console.print(f"  {rule}  {text}")
    for mishap in tally.mishaps:
        console.print(mishap)
    console.print(f"\n{SIMPLY}")


def _ranges(tally: Tally) -> Table:
    table = Table("Value", "Least", "Mean", "Most", "Its mean, bell by bell", box=None, pad_edge=False)
    for title, spans in tally.spans.items():
        whole = reduce(Span.joined, spans.values())
        heights = ((each.mean - whole.least) / (whole.most - whole.least or 1) for each in spans.values())
        chart = "".join(BARS[round(height * (len(BARS) - 1))] for height in heights)
        table.add_row(title, *(f"{round(n, 1):g}" for n in (whole.least, whole.mean, whole.most)), chart)
    return table
