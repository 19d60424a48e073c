"""The folds and patterns of the affine dialect."""

from pyqopt.passes.canonicalize.affine import control, delinearize, linearize, maps, memory

__all__ = ["control", "delinearize", "linearize", "maps", "memory"]
