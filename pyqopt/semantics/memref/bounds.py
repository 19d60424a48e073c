"""The sizes of the memref dialect's results."""

from pyqopt.analysis.bounds import Bounds, Linear, dim_range, value_range
from pyqopt.dialects import memref
from pyqopt.ir import Value
from pyqopt.semantics.shared import bounds as shaped

value_range.of(memref.Dim)(shaped.dim_op_range)
value_range.of(memref.Rank)(shaped.rank_range)
dim_range.of(memref.Cast, memref.MemorySpaceCast, memref.AssumeAlignment)(shaped.same_dim)
dim_range.of(memref.Alloc, memref.Alloca)(shaped.allocated_dim)
dim_range.of(memref.SubView)(shaped.sliced_dim)
dim_range.of(memref.ExpandShape)(shaped.expanded_dim)
dim_range.of(memref.CollapseShape)(shaped.collapsed_dim)


@dim_range.of(memref.View)
def view_dim(op: memref.View, value: Value, dim: int, bounds: Bounds) -> Linear:
    return bounds.dynamic_size(value, dim, op.sizes)


@dim_range.of(memref.ReinterpretCast)
def reinterpreted_dim(op: memref.ReinterpretCast, value: Value, dim: int, bounds: Bounds) -> Linear:
    return bounds.of(op.mixed_sizes[dim])


@dim_range.of(memref.Transpose)
def transposed_dim(op: memref.Transpose, value: Value, dim: int, bounds: Bounds) -> Linear:
    return bounds.dim(op.source, op.source_dims[dim])


@value_range.of(memref.ExtractStridedMetadata)
def metadata_range(
    op: memref.ExtractStridedMetadata, value: Value, bounds: Bounds
) -> Linear | None:
    return bounds.dim(op.source, op.sizes.index(value)) if value in op.sizes else None
