"""Folds and patterns of the memref dialect."""

from pyqopt.semantics.memref.canonicalize import (
    allocation,
    casts,
    metadata,
    reshapes,
    subviews,
    views,
)

__all__ = ["allocation", "casts", "metadata", "reshapes", "subviews", "views"]
