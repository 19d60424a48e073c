"""The tensor dialect: making, slicing, reshaping and padding immutable arrays."""

from typing import TYPE_CHECKING

from pyqopt.dialects.tensor.basics import Bitcast, Cast, Concat, Dim, Empty, Rank
from pyqopt.dialects.tensor.slices import (
    ExtractSlice,
    InsertSlice,
    InsertSliceLike,
    ParallelInsertSlice,
)
from pyqopt.ir.dialect import dialects
from pyqopt.ir.late_modules import LateModules

_LATE = LateModules(
    __name__,
    elements="Extract FromElements Generate Insert Splat Yield",
    indexed="Gather Scatter",
    pad="Pad",
    reshapes="CollapseShape ExpandShape Reshape",
)
dialects["tensor"].declare_on_demand = _LATE.declare

if TYPE_CHECKING:
    from pyqopt.dialects.tensor.elements import (
        Extract,
        FromElements,
        Generate,
        Insert,
        Splat,
        Yield,
    )
    from pyqopt.dialects.tensor.indexed import Gather, Scatter
    from pyqopt.dialects.tensor.pad import Pad
    from pyqopt.dialects.tensor.reshapes import CollapseShape, ExpandShape, Reshape
else:
    __getattr__ = _LATE.member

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
