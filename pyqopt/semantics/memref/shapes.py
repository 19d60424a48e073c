"""The sizes of memref ops."""

from pyqopt.analysis.shapes import (
    Shapes,
    cast_shapes,
    dim,
    dims,
    same_sizes,
    shapes,
    with_dynamic_sizes,
)
from pyqopt.dialects import memref
from pyqopt.semantics.shared import shapes as shared

shapes.of(memref.Cast, memref.MemorySpaceCast)(cast_shapes)
shapes.of(memref.SubView)(shared.sliced_shape)
shapes.of(memref.ExpandShape)(shared.expanded_shape)
shapes.of(memref.CollapseShape)(shared.collapsed_shape)


@shapes.of(memref.AssumeAlignment)
def aligned_shape(op: memref.AssumeAlignment) -> Shapes:
    return Shapes([dims(op.memref)])


@shapes.of(memref.AllocLike)
def allocated_shape(op: memref.AllocLike) -> Shapes:
    return Shapes([with_dynamic_sizes(op.results[0], op.dynamic_sizes)], reifies=False)


@shapes.of(memref.Realloc)
def reallocated_shape(op: memref.Realloc) -> Shapes:
    return Shapes([[op.dynamic_result_size]], reifies=False)


@shapes.of(memref.View)
def view_shape(op: memref.View) -> Shapes:
    return Shapes([with_dynamic_sizes(op.results[0], op.sizes)], reifies=False)


@shapes.of(memref.ReinterpretCast)
def reinterpreted_shape(op: memref.ReinterpretCast) -> Shapes:
    return Shapes([op.mixed_sizes], reifies=False, indexed=dims(op.source))


@shapes.of(memref.Transpose)
def transposed_shape(op: memref.Transpose) -> Shapes:
    return Shapes([[dim(op.source, number) for number in op.source_dims]], reifies=False)


@shapes.of(memref.Copy)
def copy_sizes(op: memref.Copy) -> Shapes:
    return Shapes(equal=same_sizes(op.source, op.target))
