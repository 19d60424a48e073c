"""Folds and patterns of the tensor dialect, by topic."""

from pyqopt.semantics.tensor.canonicalize import casts, elements, pads, reshapes, shapes, slices

__all__ = ["casts", "elements", "pads", "reshapes", "shapes", "slices"]
