"""Makes a gate fail if it has checked nothing.

A gate is a pass or a check whose success people rely on, such as a limit on memory.
"""

from __future__ import annotations

from pyqopt import ir
from pyqopt.ir import Diagnostic


class NothingJudged:
    """The errors of gates that have found no function, in an input that may come in chunks."""

    def __init__(self) -> None:
        self.has_chunks = False
        """If set, errors wait for `errors`, since another chunk may have a function."""
        self._by_message: dict[str, Diagnostic | None] = {}

    def unless(self, has_function: bool, error: Diagnostic) -> None:
        if has_function:
            self._by_message[error.message] = None
        elif self.has_chunks:
            self._by_message.setdefault(error.message, error)
        else:
            ir.emit(error)

    def errors(self) -> list[Diagnostic]:
        return [error for error in self._by_message.values() if error]
