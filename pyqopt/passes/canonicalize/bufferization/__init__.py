"""Folds and patterns of the bufferization dialect, by topic."""

from pyqopt.passes.canonicalize.bufferization import conversions, ownership

__all__ = ["conversions", "ownership"]
