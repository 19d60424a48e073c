"""The preconditions of the tensor dialect."""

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
    return prover.is_within(op, prover.sizes(op.dest)) and prover.sizes_agree(op)


@precondition.of(tensor.Pad)
def padding_fits_result(op: tensor.Pad, prover: Prover) -> bool:
    return prover.are_sizes([*op.mixed_low, *op.mixed_high]) and prover.sizes_agree(op)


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
