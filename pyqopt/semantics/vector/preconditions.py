"""The lanes that vector ops take must exist."""

from pyqopt.analysis.preconditions import Prover, never_proved, precondition
from pyqopt.dialects import vector
from pyqopt.ir import Value, VectorType


@precondition.of(vector.Extract, vector.Insert)
def position_exists(op: vector.Extract | vector.Insert, prover: Prover) -> bool:
    whole = op.source if isinstance(op, vector.Extract) else op.dest
    pairs = zip(op.position, whole.type.shape, strict=False)
    return all(prover.is_index(index, size) for index, size in pairs if isinstance(index, Value))


@precondition.of(vector.Transfer)
def lanes_are_in_bounds(op: vector.Transfer, prover: Prover) -> bool:
    """Only lanes past the end of a dimension that is not `in_bounds` are left out."""
    if any(op.vector_type.scalable) or isinstance(op.base.type.element, VectorType):
        return False
    masks = [op.mask, op.masking_op and op.masking_op.mask]
    if any(mask and mask.op is not None and mask.op.operands for mask in masks):
        return False  # A computed mask may hold poison.
    clipped = {dim for dim, inside in zip(op.source_dims, op.in_bounds, strict=True) if not inside}
    runs = enumerate(zip(op.indices, op.chunk_shape, prover.sizes(op.base), strict=True))
    return prover.are_sizes(op.indices) and all(
        dim in clipped or prover.is_at_most(prover.number(start) + count, size)
        for dim, (start, count, size) in runs
    )


precondition.of(vector.Gather, vector.Scatter)(never_proved)


@precondition.of(vector.ScalableExtract, vector.ScalableInsert)
def run_exists(op: vector.ScalableExtract | vector.ScalableInsert, prover: Prover) -> bool:
    """The run must fit even if vscale is 1."""
    if isinstance(op, vector.ScalableExtract):
        part, whole = op.result.type, op.source.type
    else:
        part, whole = op.value_to_store.type, op.dest.type
    return 0 <= op.pos <= whole.shape[0] - part.shape[0]
