"""Memory reports as plain data, and the choice of a renderer. Renderers load on first use."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from pyqopt.memory.planner import Plan
from pyqopt.memory.problem import Buffer


class SourcePosition(NamedTuple):
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class BufferLabel(NamedTuple):
    """What a reader knows a buffer by."""

    name: str
    type: str
    source: SourcePosition | None = None


class BufferReport(NamedTuple):
    """A placed buffer, live during the half-open `[start, end)`."""

    name: str
    type: str
    offset: int
    size: int
    start: int
    end: int
    source: SourcePosition | None = None

    @property
    def top(self) -> int:
        return self.offset + self.size


class ArenaReport(NamedTuple):
    """The buffers of one function in one memory space."""

    function: str
    memory_space: str
    buffers: tuple[BufferReport, ...]
    bytes_used: int
    peak_live_bytes: int
    limit: int | None = None

    @property
    def fits(self) -> bool:
        return self.limit is None or self.bytes_used <= self.limit


def describe_plan(
    function: str,
    memory_space: str,
    buffers: Sequence[Buffer],
    labels: Sequence[BufferLabel],
    plan: Plan,
) -> ArenaReport:
    """The report of `plan`, which was made for `buffers`; there is one label for each."""
    placed = tuple(
        BufferReport(label.name, label.type, offset, b.size, b.start, b.end, label.source)
        for b, label, offset in zip(buffers, labels, plan.offsets, strict=True)
    )
    return ArenaReport(
        function, memory_space, placed, plan.bytes_used, plan.peak_live_bytes, plan.limit
    )


def render_report(
    arenas: Sequence[ArenaReport],
    path: str | os.PathLike[str] | None = None,
    *,
    terminal_width: int | None = None,
) -> str:
    """The text for a file named `path`: JSON for `.json`, SVG for `.svg`, otherwise a table.

    Give `terminal_width` only if the table goes to a terminal: it is then coloured and fitted.
    """
    name = os.fspath(path or "").lower()
    if name.endswith(".json"):
        from pyqopt.memory.report_json import render_json

        return render_json(arenas)
    if name.endswith(".svg"):
        from pyqopt.memory.report_svg import render_svg

        return render_svg(arenas)
    from pyqopt.memory.report_table import render_table

    return render_table(arenas, terminal_width)
