"""`watchkeeper publish`: the files around `web.site`."""

from pathlib import Path
from typing import Annotated

import typer

from watchkeeper.commands.terminal import console
from watchkeeper.commands.verify import verifying
from watchkeeper.failure import Failure

WRITTEN = ".watchkeeper-site"  # In the folder. It lists the files that are ours.


def publish(
    file: Annotated[Path, typer.Argument(help="An export, as JSON Lines.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder, or an earlier site.")],
    names: Annotated[bool, typer.Option(help="Show the players' names.")] = True,
    messages: Annotated[bool, typer.Option(help="Show private messages, notes and rolls.")] = True,
) -> None:
    """Verify an export, and write it as a static site that starts at DIR/index.html."""
    from watchkeeper import installation

    installation.configure(create=False)
    from web.site.building import Choices, site_of

    with verifying(file) as verifier:
        files = site_of(verifier, Choices(names, messages))
    _write(folder, files, file)
    console.print(f"The site starts at {folder / 'index.html'}")
    if not verifier.found.ended:
        console.print("The campaign has not ended, and the site shows every secret that this export holds.")


def _write(folder: Path, files: dict[str, bytes], export: Path) -> None:
    """An earlier site's files go first, since they may hold what this one leaves out."""
    marker = folder / WRITTEN
    there = {each.relative_to(folder).as_posix() for each in folder.rglob("*") if not each.is_dir()}
    ours = there.intersection(marker.read_text("utf-8").splitlines()) if marker.is_file() else set()
    if folder.is_file() or (there and not marker.is_file()):
        raise Failure(
            f"{folder} is there already, and is not a site that Watchkeeper wrote. Name a new folder."
        )
    if others := sorted(there.intersection(files) - ours):
        raise Failure(
            f"{folder / others[0]} is not a file that Watchkeeper wrote. Move it, or name a new folder."
        )
    if any(export.samefile(folder / name) for name in ours - files.keys()):
        raise Failure(f"{export} would be deleted with the old site. Move it out of {folder} first.")
    folder.mkdir(parents=True, exist_ok=True)
    for name in ours:
        (folder / name).unlink()
    marker.write_text("\n".join(files), "utf-8")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
