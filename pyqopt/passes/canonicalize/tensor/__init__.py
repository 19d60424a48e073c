"""Folds and patterns of the tensor dialect, by topic."""

from pyqopt.passes.canonicalize.tensor import casts, elements, pads, reshapes, shapes, slices

__all__ = ["casts", "elements", "pads", "reshapes", "shapes", "slices"]
