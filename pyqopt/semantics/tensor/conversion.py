"""The tensor ops that take any type of element."""

from pyqopt.dialects import tensor
from pyqopt.rewrite.structural import pass_through, structural

structural.of(
    tensor.Cast,
    tensor.CollapseShape,
    tensor.Concat,
    tensor.Dim,
    tensor.Empty,
    tensor.ExpandShape,
    tensor.Extract,
    tensor.ExtractSlice,
    tensor.FromElements,
    tensor.Generate,
    tensor.Insert,
    tensor.InsertSlice,
    tensor.Pad,
    tensor.ParallelInsertSlice,
    tensor.Rank,
    tensor.Splat,
)(pass_through)
