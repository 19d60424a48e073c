"""The ways in which a run ends early."""

from __future__ import annotations

from typing import Self

from pyqopt.ir import UNKNOWN_LOC, Diagnostic, Op


class Stop(Diagnostic):
    """A run cannot go on. Evaluators raise it bare, and the machine adds the op."""

    def __init__(self, reason: str) -> None:
        super().__init__(UNKNOWN_LOC, reason)
        self.op: Op | None = None

    def at(self, op: Op) -> Self:
        """Place the message at `op`, unless an op inside it has claimed it."""
        if self.op is None:
            self.op, self.loc = op, op.loc
            self.message = f"'{op.name}' op {self.message}"
        return self


class Fault(Stop):
    """The program's behaviour is undefined on this input."""


class Unsupported(Stop):
    """The program does something that has no meaning on a host."""


class Undecided(Unsupported):
    """What the program does next depends on how a sum or the like was rounded."""


class OutOfBudget(Stop):
    """The program takes more steps or memory than it was given."""
