"""The lanes that vector ops take must exist."""

from pyqopt.analysis.preconditions import Prover, precondition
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
    if op.mask is not None and op.mask.op is not None and op.mask.op.operands:
        return False  # A computed mask may hold poison.
    clipped = {dim for dim, inside in zip(op.source_dims, op.in_bounds, strict=True) if not inside}
    runs = enumerate(zip(op.indices, op.chunk_shape, prover.sizes(op.base), strict=True))
    return prover.are_sizes(op.indices) and all(
        dim in clipped or prover.is_at_most(prover.number(start) + count, size)
        for dim, (start, count, size) in runs
    )
