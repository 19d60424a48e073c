"""The preconditions of the tensor dialect."""

from pyqopt.analysis.bounds import Linear
from pyqopt.analysis.constants import constant_of
from pyqopt.analysis.preconditions import Number, Prover, never_proved, precondition
from pyqopt.dialects import tensor
from pyqopt.ir import DenseAttr, IntegerAttr
from pyqopt.semantics.shared import preconditions as shaped

precondition.of(tensor.Cast, tensor.Bitcast)(shaped.shape_fits_result)
precondition.of(tensor.Empty, tensor.Splat)(shaped.has_valid_sizes)
precondition.of(tensor.ExtractSlice)(shaped.slice_is_within_source)
precondition.of(tensor.ExpandShape)(shaped.groups_multiply_to_source)
precondition.of(tensor.CollapseShape)(shaped.groups_multiply_to_result)
precondition.of(tensor.Gather, tensor.Scatter)(never_proved)


@precondition.of(tensor.Generate)
def has_valid_extents(op: tensor.Generate, prover: Prover) -> bool:
    return prover.are_sizes(op.dynamic_extents)


@precondition.of(tensor.Extract, tensor.Insert)
def element_exists(op: tensor.Extract | tensor.Insert, prover: Prover) -> bool:
    whole = op.tensor if isinstance(op, tensor.Extract) else op.dest
    return all(map(prover.is_index, op.indices, prover.sizes(whole)))


@precondition.of(tensor.InsertSliceLike)
def source_fills_slice_of_dest(op: tensor.InsertSliceLike, prover: Prover) -> bool:
    sizes = [op.mixed_sizes[dim] for dim in op.kept_dims]
    return prover.is_within(op, prover.sizes(op.dest)) and prover.has_shape(op.source, sizes)


@precondition.of(tensor.Pad)
def padding_fits_result(op: tensor.Pad, prover: Prover) -> bool:
    low, high = op.mixed_low, op.mixed_high
    parts = zip(low, prover.sizes(op.source), high, strict=True)
    sizes = [prover.number(before) + size + prover.number(after) for before, size, after in parts]
    return prover.are_sizes([*low, *high]) and prover.fits_type(sizes, op.result.type)


@precondition.of(tensor.Concat)
def other_sizes_agree(op: tensor.Concat, prover: Prover) -> bool:
    shapes = [prover.sizes(each) for each in op.inputs]
    sizes = list(shapes[0])
    sizes[op.dim] = sum((shape[op.dim] for shape in shapes), Linear())
    others = [dim for dim in range(len(sizes)) if dim != op.dim]
    agree = all(prover.is_equal(shape[dim], sizes[dim]) for shape in shapes for dim in others)
    return agree and prover.fits_type(sizes, op.result.type)


@precondition.of(tensor.Reshape)
def keeps_element_count(op: tensor.Reshape, prover: Prover) -> bool:
    source, constant = prover.shape(op.source), constant_of(op.shape)
    sizes: list[Number]
    if isinstance(constant, DenseAttr):
        sizes = [each.value for each in constant.elements() if isinstance(each, IntegerAttr)]
    elif isinstance(op.shape.owner, tensor.FromElements):
        sizes = list(op.shape.owner.operands)
    else:
        return False
    return (
        source is not None
        and prover.are_sizes(sizes)
        and prover.is_equal(prover.product(source), prover.product(sizes))
        and prover.fits_type(sizes, op.result.type)
    )
