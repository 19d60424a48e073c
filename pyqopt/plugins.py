"""Plug-ins: Python modules that declare passes, patterns and ops as they are imported."""

from __future__ import annotations

import os
import sys

ENTRY_POINT_GROUP = "pyqopt.plugins"

loaded: list[str] = []
has_run = False
"""Whether any plug-in's code has run, even if it then failed to load."""
_has_searched = False


def load_plugin(path: str | os.PathLike[str]) -> None:
    """Import a Python file as a plug-in, once. Its folder goes on the path for its own imports."""
    from importlib.machinery import SourceFileLoader
    from importlib.util import module_from_spec, spec_from_loader

    global has_run
    file = os.path.abspath(path)
    if file in loaded:
        return
    loader = SourceFileLoader(f"pyqopt_plugin_{len(loaded)}", file)
    spec = spec_from_loader(loader.name, loader)
    assert spec is not None
    module = sys.modules[loader.name] = module_from_spec(spec)
    sys.path.append(os.path.dirname(file))
    has_run = True
    # Compiled here, so that no __pycache__ appears among the user's tests.
    exec(loader.source_to_code(loader.get_data(file), file), vars(module))
    loaded.append(file)


def load_installed_plugins() -> None:
    """Import what installed packages list under the entry-point group, once."""
    global has_run, _has_searched
    if not _has_searched:
        _has_searched = True
        if any(map(_offers_plugins, sys.path)):
            from importlib.metadata import entry_points

            for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda e: e.name):
                has_run = True
                entry.load()
                loaded.append(entry.value)


def _offers_plugins(folder: str) -> bool:
    """A quick look, since importing importlib.metadata takes as long as a small run."""
    try:
        names = os.listdir(folder or ".")
    except OSError:
        return False
    for name in names:
        if name.endswith((".dist-info", ".egg-info")):
            try:
                with open(
                    os.path.join(folder, name, "entry_points.txt"), "rb", buffering=0
                ) as file:
                    if f"[{ENTRY_POINT_GROUP}]".encode() in file.read():
                        return True
            except OSError:
                continue
    return False
