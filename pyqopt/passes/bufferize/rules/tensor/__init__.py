"""The tensor dialect."""

from pyqopt.passes.bufferize.rules.tensor import elements, fresh, reshapes, slices

__all__ = ["elements", "fresh", "reshapes", "slices"]
