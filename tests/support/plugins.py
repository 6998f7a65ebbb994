"""Plug-ins on a server's path, with no installer."""


def lay(folder, name, value, source=None):
    """A distribution with one entry point. `source` is that of a package of its own."""
    info = folder / f"{name}_plugin-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}-plugin\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[watchkeeper.rulesets]\n{name} = {value}\n")
    if source:
        (folder / name).mkdir()
        (folder / name / "__init__.py").write_text(source)
