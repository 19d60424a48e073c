"""The folds and patterns of the affine dialect."""

from pyqopt.semantics.affine.canonicalize import control, delinearize, linearize, maps, memory

__all__ = ["control", "delinearize", "linearize", "maps", "memory"]
