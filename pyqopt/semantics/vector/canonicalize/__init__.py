"""Folds and patterns of the vector dialect."""

from pyqopt.semantics.vector.canonicalize import parts, shapes, transfers

__all__ = ["parts", "shapes", "transfers"]
