"""The sizes of tensor ops."""

from pyqopt.analysis.constants import constant_int
from pyqopt.analysis.shapes import (
    Dim,
    Equality,
    Shapes,
    Size,
    cast_shapes,
    dims,
    shapes,
    total,
    with_dynamic_sizes,
)
from pyqopt.dialects import tensor
from pyqopt.ir import INDEX
from pyqopt.semantics.shared import shapes as shared

shapes.of(tensor.Cast, tensor.Bitcast)(cast_shapes)
shapes.of(tensor.ExtractSlice)(shared.sliced_shape)
shapes.of(tensor.ExpandShape)(shared.expanded_shape)
shapes.of(tensor.CollapseShape)(shared.collapsed_shape)


@shapes.of(tensor.Empty, tensor.Generate)
def shape_from_operands(op: tensor.Empty | tensor.Generate) -> Shapes:
    return Shapes([with_dynamic_sizes(op.result, op.operands)])


@shapes.of(tensor.Splat)
def splat_shape(op: tensor.Splat) -> Shapes:
    return Shapes([with_dynamic_sizes(op.aggregate, op.dynamic_sizes)])


@shapes.of(tensor.InsertSliceLike)
def destination_shape(op: tensor.InsertSliceLike) -> Shapes:
    equal = list(zip(dims(op.source), shared.slice_sizes(op), strict=True))
    return Shapes([dims(op.dest) for _ in op.results], equal, indexed=dims(op.dest))


@shapes.of(tensor.Pad)
def padded_shape(op: tensor.Pad) -> Shapes:
    parts = zip(dims(op.source), op.mixed_low, op.mixed_high, strict=True)
    return Shapes([[total(each) for each in parts]])


@shapes.of(tensor.Concat)
def joined_shape(op: tensor.Concat) -> Shapes:
    shape: list[Size] = []
    equal: list[Equality] = []
    for number, sizes in enumerate(zip(*map(dims, op.inputs), strict=True)):
        if number == op.dim:
            shape.append(total(sizes))
        else:
            shape.append(min(sizes, key=lambda size: isinstance(size, Dim)))
            equal += [(size, shape[-1]) for size in sizes if size != shape[-1]]
    return Shapes([shape], equal)


@shapes.of(tensor.Reshape)
def listed_shape(op: tensor.Reshape) -> Shapes:
    listed = op.shape.op.elements if isinstance(op.shape.op, tensor.FromElements) else ()
    sizes = [each if each.type is INDEX else constant_int(each) for each in listed]
    return Shapes([sizes], reifies=False)


@shapes.of(tensor.Gather)
def gathered_shape(op: tensor.Gather) -> Shapes:
    batch, table = dims(op.indices)[:-1], list(enumerate(dims(op.source)))
    if len(batch) + len(table) != op.result.type.rank:
        table = [(number, size) for number, size in table if number not in op.gather_dims]
    kept = [1 if number in op.gather_dims else size for number, size in table]
    return Shapes([[*batch, *kept]], reifies=False)
