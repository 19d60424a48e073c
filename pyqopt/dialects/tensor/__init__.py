"""The tensor dialect: making, slicing, reshaping and padding immutable arrays."""

from pyqopt.dialects.tensor.basics import (
    Bitcast,
    Cast,
    Concat,
    Dim,
    Empty,
    Extract,
    FromElements,
    Generate,
    Insert,
    Rank,
    Splat,
    Yield,
)
from pyqopt.dialects.tensor.indexed import Gather, Scatter
from pyqopt.dialects.tensor.pad import Pad
from pyqopt.dialects.tensor.reshapes import CollapseShape, ExpandShape, Reshape
from pyqopt.dialects.tensor.slices import (
    ExtractSlice,
    InsertSlice,
    InsertSliceLike,
    ParallelInsertSlice,
)

__all__ = [
    "Bitcast",
    "Cast",
    "CollapseShape",
    "Concat",
    "Dim",
    "Empty",
    "ExpandShape",
    "Extract",
    "ExtractSlice",
    "FromElements",
    "Gather",
    "Generate",
    "Insert",
    "InsertSlice",
    "InsertSliceLike",
    "Pad",
    "ParallelInsertSlice",
    "Rank",
    "Reshape",
    "Scatter",
    "Splat",
    "Yield",
]
