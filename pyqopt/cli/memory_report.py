"""`--memory-report`: gathers the memory plans of all chunks, and writes them once."""

from __future__ import annotations

import os
import sys

from pyqopt.cli.files import write_output
from pyqopt.ir import Op
from pyqopt.memory.report import ArenaReport, render_report
from pyqopt.memory.report_data import listed_once


class MemoryReport:
    """`path` is a file, "-" for standard output, or "" for standard error."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._arenas: list[ArenaReport] = []
        self._has_estimates = False

    def take(self, root: Op, planned: list[ArenaReport], is_valid: bool) -> None:
        """Take the plans that passes made for a chunk; if they made none, say what they would."""
        from pyqopt.passes.planning.survey import survey, with_final_buffers

        arenas = list(planned)
        if is_valid:
            if not arenas:
                arenas = survey(root)
                self._has_estimates |= bool(arenas)
            arenas = with_final_buffers(root, arenas)
        self._arenas += listed_once(arenas)
        planned.clear()

    def write(self) -> None:
        if self._path:
            write_output(self._path, [render_report(self._arenas, self._path)])
        else:
            width = os.get_terminal_size(sys.stderr.fileno()).columns if sys.stderr.isatty() else 0
            sys.stderr.write(render_report(self._arenas, terminal_width=width or None))
        if self._has_estimates:
            print(
                "pyqopt: note: no pass planned memory; the report shows how the static "
                "allocations would pack",
                file=sys.stderr,
            )
