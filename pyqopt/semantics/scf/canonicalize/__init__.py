"""Folds and patterns of scf. An op's own patterns come before those that all scf ops share."""

from pyqopt.ir.late_modules import load_with
from pyqopt.semantics.scf.canonicalize import loops, unused_values

__all__ = ["loops", "unused_values"]

load_with(
    __name__, conditionals=["branches"], inlining=["branches"], parallel=["forall", "parallel"]
)
