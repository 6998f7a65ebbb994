"""`watchkeeper doctor`."""

from typing import Annotated

import typer

from watchkeeper.commands.terminal import Data, console

LABELS = {"ok": "OK", "check": "CHECK", "wrong": "WRONG"}


def doctor(
    data: Data = None,
    url: Annotated[
        str | None, typer.Option(help="The server to ask.", show_default="the one that uses the data folder")
    ] = None,
) -> None:
    """Check that all is ready for a day's play. Exit 1 if something is wrong."""
    from watchkeeper import installation

    installation.configure(data, create=False)
    from watchkeeper.examination import examine

    findings = examine(url)
    for finding in findings:
        console.print(f"{LABELS[finding.verdict]:6}{finding.topic}: {finding.text}")
    if any(finding.verdict == "wrong" for finding in findings):
        raise typer.Exit(1)
