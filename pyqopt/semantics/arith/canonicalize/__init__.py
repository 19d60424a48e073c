"""Folds and patterns of the arith dialect."""

from pyqopt.semantics.arith.canonicalize import casts, choices, floats, integers, sums

__all__ = ["casts", "choices", "floats", "integers", "sums"]
