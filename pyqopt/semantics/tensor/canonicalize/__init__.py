"""Folds and patterns of the tensor dialect, by topic."""

from pyqopt.ir.late_modules import load_with
from pyqopt.semantics.tensor.canonicalize import casts, shapes, slices

__all__ = ["casts", "shapes", "slices"]

load_with(__name__, elements=["elements", "indexed"], pads=["pad"], reshapes=["reshapes"])
