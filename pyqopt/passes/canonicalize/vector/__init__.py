"""Folds and patterns of the vector dialect."""

from pyqopt.passes.canonicalize.vector import parts, shapes, transfers

__all__ = ["parts", "shapes", "transfers"]
