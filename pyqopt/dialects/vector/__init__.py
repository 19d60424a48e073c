"""The parts of the vector dialect that bufferized kernels use."""

from pyqopt.dialects.vector.access import Load, Store
from pyqopt.dialects.vector.transfers import Transfer, TransferRead, TransferWrite
from pyqopt.dialects.vector.values import (
    POISON_INDEX,
    Broadcast,
    Extract,
    FromElements,
    Insert,
    Positioned,
    Print,
    Reduction,
    ShapeCast,
    broadcast_problem,
    part_type,
    vector_dims,
)

__all__ = [
    "POISON_INDEX",
    "Broadcast",
    "Extract",
    "FromElements",
    "Insert",
    "Load",
    "Positioned",
    "Print",
    "Reduction",
    "ShapeCast",
    "Store",
    "Transfer",
    "TransferRead",
    "TransferWrite",
    "broadcast_problem",
    "part_type",
    "vector_dims",
]
