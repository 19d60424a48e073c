"""Folds and patterns for linalg, and for tensor ops on what linalg ops give."""

from pyqopt.ir.late_modules import load_with
from pyqopt.semantics.linalg.canonicalize import casts, copies, fills

__all__ = ["casts", "copies", "fills"]

load_with(
    __name__,
    dimensions=["primitives"],
    fills_in_tensor_ops=["tensor.elements", "tensor.pad", "tensor.reshapes"],
    relayout=["relayout"],
    softmax=["aggregates"],
)
