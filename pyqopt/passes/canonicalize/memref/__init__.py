"""Folds and patterns of the memref dialect."""

from pyqopt.passes.canonicalize.memref import allocation, casts, metadata, reshapes, subviews, views

__all__ = ["allocation", "casts", "metadata", "reshapes", "subviews", "views"]
