"""Folds and patterns of the arith dialect."""

from pyqopt.passes.canonicalize.arith import casts, choices, floats, integers, sums

__all__ = ["casts", "choices", "floats", "integers", "sums"]
