"""Loads plug-ins for a command; one that fails to load is a usage error."""

from collections.abc import Iterable

import pyqopt
from pyqopt import plugins
from pyqopt.cli import process
from pyqopt.ir.diagnostics import UsageError


def load_plugins(paths: Iterable[str], show_traceback: bool = False) -> None:
    """The installed ones, and then these files."""
    name = "an installed plug-in"
    try:
        plugins.load_installed_plugins()
        for path in paths:
            name = f"plug-in '{path}'"
            plugins.load_plugin(path)
    except Exception as fault:
        import traceback

        if show_traceback:
            process.print_traceback(fault)
        frames = traceback.extract_tb(fault.__traceback__)
        theirs = [
            f for f in frames if not f.filename.startswith(("<", *pyqopt.__path__, "pyqopt/"))
        ]
        where = f" at {theirs[-1].filename}:{theirs[-1].lineno}" if theirs else ""
        raise UsageError(f"cannot load {name}: {type(fault).__name__}: {fault}{where}") from None
