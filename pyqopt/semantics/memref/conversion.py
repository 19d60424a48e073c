"""The memref ops that take any type of element. `view` does not, since it counts bytes."""

from pyqopt.dialects import memref
from pyqopt.rewrite.structural import pass_through, structural

structural.of(
    memref.Alloc,
    memref.Alloca,
    memref.AllocaScope,
    memref.Cast,
    memref.CollapseShape,
    memref.Copy,
    memref.Dealloc,
    memref.Dim,
    memref.ExpandShape,
    memref.Load,
    memref.MemorySpaceCast,
    memref.Rank,
    memref.Realloc,
    memref.Store,
    memref.SubView,
    memref.Transpose,
)(pass_through)
