"""The tensor dialect."""

from pyqopt.semantics.tensor.bufferize import elements, fresh, reshapes, slices

__all__ = ["elements", "fresh", "reshapes", "slices"]
