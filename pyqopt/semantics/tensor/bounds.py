"""The sizes of the tensor dialect's results."""

from pyqopt.analysis.bounds import Bounds, Linear, dim_range, value_range
from pyqopt.dialects import tensor
from pyqopt.ir import Value
from pyqopt.semantics.shared import bounds as shaped

value_range.of(tensor.Dim)(shaped.dim_op_range)
value_range.of(tensor.Rank)(shaped.rank_range)
dim_range.of(tensor.Cast, tensor.Bitcast)(shaped.same_dim)
dim_range.of(tensor.Empty, tensor.Splat)(shaped.allocated_dim)
dim_range.of(tensor.ExtractSlice)(shaped.sliced_dim)
dim_range.of(tensor.ExpandShape)(shaped.expanded_dim)
dim_range.of(tensor.CollapseShape)(shaped.collapsed_dim)


@dim_range.of(tensor.Pad)
def pad_dim(op: tensor.Pad, value: Value, dim: int, bounds: Bounds) -> Linear:
    return bounds.of(op.mixed_low[dim]) + bounds.dim(op.source, dim) + bounds.of(op.mixed_high[dim])


@dim_range.of(tensor.Generate)
def generate_dim(op: tensor.Generate, value: Value, dim: int, bounds: Bounds) -> Linear:
    return bounds.dynamic_size(value, dim, op.dynamic_extents)


@dim_range.of(tensor.Concat)
def concat_dim(op: tensor.Concat, value: Value, dim: int, bounds: Bounds) -> Linear:
    sizes = [bounds.dim(input, dim) for input in op.inputs]
    return sum(sizes, Linear()) if dim == op.dim else bounds.within(sizes, sizes)
