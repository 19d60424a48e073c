"""The affine dialect: index arithmetic, loops and memory accesses written as affine maps."""

from pyqopt.dialects.affine.control import For, If, Yield
from pyqopt.dialects.affine.dma import DmaStart, DmaWait
from pyqopt.dialects.affine.indexing import (
    Apply,
    DelinearizeIndex,
    Extremum,
    LinearizeIndex,
    MapOp,
    Max,
    Min,
)
from pyqopt.dialects.affine.memory import Access, Load, Prefetch, Store, VectorLoad, VectorStore
from pyqopt.dialects.affine.parallel import Parallel
from pyqopt.dialects.affine.validity import AffineLoop, is_valid_dim, is_valid_symbol, scope_of

__all__ = [
    "Access",
    "AffineLoop",
    "Apply",
    "DelinearizeIndex",
    "DmaStart",
    "DmaWait",
    "Extremum",
    "For",
    "If",
    "LinearizeIndex",
    "Load",
    "MapOp",
    "Max",
    "Min",
    "Parallel",
    "Prefetch",
    "Store",
    "VectorLoad",
    "VectorStore",
    "Yield",
    "is_valid_dim",
    "is_valid_symbol",
    "scope_of",
]
