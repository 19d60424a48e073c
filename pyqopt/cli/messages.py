"""Shows diagnostics with their source line and a caret; in colour on a terminal."""

from __future__ import annotations

import sys

from pyqopt.cli import progress
from pyqopt.ir import Diagnostic
from pyqopt.syntax import Source

_STYLES = {
    "error": "bold red",
    "warning": "bold magenta",
    "remark": "bold blue",
    "note": "bold cyan",
}
_WIDEST_LINE = 400


class Reporter:
    """Writes the diagnostics of one file to standard error."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._lines: list[str] = []

    def report(self, diagnostic: Diagnostic) -> None:
        last_place = None
        for each in (diagnostic, *diagnostic.notes):
            parts = [
                (f"{each.place}: ", "bold"),
                (f"{each.severity}: ", _STYLES[each.severity]),
                (f"{each.message}\n", "bold"),
            ]
            if each.place != last_place:
                parts += self._excerpt(each)
            last_place = each.place
            write_styled(parts)

    def _excerpt(self, diagnostic: Diagnostic) -> list[tuple[str, str]]:
        position = diagnostic.loc.position()
        if position is None or position.file != self.source.name:
            return []
        self._lines = self._lines or self.source.text.split("\n")
        if not 1 <= position.line <= len(self._lines):
            return []
        line, column = self._lines[position.line - 1].rstrip("\r"), max(position.column - 1, 0)
        start = max(column - _WIDEST_LINE // 2, 0) if len(line) > _WIDEST_LINE else 0
        shown = "".join(
            c if c.isprintable() or c == "\t" else "?" for c in line[start:][:_WIDEST_LINE]
        )
        padding = " " * len(shown[: column - start].expandtabs())
        return [(f"{shown.expandtabs()}\n", ""), (f"{padding}^\n", "bold green")]


def write_styled(parts: list[tuple[str, str]]) -> None:
    """Write pieces of text, each with a rich style, to standard error."""
    if not sys.stderr.isatty():
        sys.stderr.write("".join(text for text, _ in parts))
        return
    progress.erase()
    from rich.console import Console
    from rich.text import Text

    Console(stderr=True, soft_wrap=True).print(Text.assemble(*parts), end="")
