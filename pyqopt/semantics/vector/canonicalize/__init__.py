"""Folds and patterns of the vector dialect."""

from pyqopt.semantics.vector.canonicalize import (
    access,
    elements,
    extract,
    insert,
    masks,
    permutations,
    reductions,
    shapes,
    slices,
    transfers,
)

__all__ = [
    "access",
    "elements",
    "extract",
    "insert",
    "masks",
    "permutations",
    "reductions",
    "shapes",
    "slices",
    "transfers",
]
