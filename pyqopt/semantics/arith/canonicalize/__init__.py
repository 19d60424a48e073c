"""Folds and patterns of the arith dialect."""

from pyqopt.ir.late_modules import load_with
from pyqopt.semantics.arith.canonicalize import floats, sums

__all__ = ["floats", "sums"]

load_with(__name__, casts=["casts"], choices=["choices"], integers=["integers"])
