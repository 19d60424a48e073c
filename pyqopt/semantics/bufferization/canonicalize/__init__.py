"""Folds and patterns of the bufferization dialect, by topic."""

from pyqopt.semantics.bufferization.canonicalize import conversions, ownership

__all__ = ["conversions", "ownership"]
