"""Ops that only move elements: copies, transposes and broadcasts."""

from pyqopt import ir
from pyqopt.dialects import linalg, tensor
from pyqopt.ir import TensorType, Value
from pyqopt.rewrite import Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.tensor.canonicalize.common import cast_to


def _can_stand_for(value: Value, result: Value) -> bool:
    old, new = result.type, value.type
    return (
        isinstance(old, TensorType)
        and isinstance(new, TensorType)
        and old.encoding is new.encoding
        and ir.compatible_extents(old.shape, new.shape)
    )


@canonicalize.on(linalg.Generic, linalg.Broadcast)
def drop_identity(op: linalg.Structured, rw: Rewriter) -> None:
    """An op that yields each element of an operand in its own place -> that operand."""
    block = op.body.block
    if block.first is not block.last or any(value.owner is not block for value in op.yielded):
        return
    maps = op.indexing_maps
    if len(set(maps)) != 1 or not maps[0].is_permutation:
        return
    sources = [op.operands[value.index] for value in op.yielded]
    if not op.results:
        if op.inputs == op.inits and len(op.inits) == 1:
            rw.erase(op)
    elif all(map(_can_stand_for, sources, op.results)):
        pairs = zip(sources, op.result_types, strict=True)
        rw.replace(op, [cast_to(rw, source, type) for source, type in pairs])


@canonicalize.on(linalg.Copy)
def drop_self_copy(op: linalg.Copy, rw: Rewriter) -> None:
    """copy(x, x) -> x."""
    if op.source is op.init:
        rw.replace(op, [op.source] if op.results else [])


@fold.of(linalg.Transpose)
def fold_transpose(op: linalg.Transpose) -> Folded:
    """transpose(x) -> x, for a tensor and the identity permutation."""
    is_identity = list(op.permutation) == sorted(op.permutation)
    return op.input if is_identity and op.result_types == [op.input.type] else None


@canonicalize.on(linalg.Transpose)
def merge_transposes(op: linalg.Transpose, rw: Rewriter) -> None:
    """transpose(transpose(x)) -> transpose(x)."""
    if isinstance(inner := op.input.owner, linalg.Transpose):
        order = [inner.permutation[dim] for dim in op.permutation]
        rw.replace(op, linalg.Transpose.build(inner.input, op.init, order))


@canonicalize.on(linalg.Transpose)
def transpose_before_broadcast(op: linalg.Transpose, rw: Rewriter) -> None:
    """transpose(broadcast(x)) -> broadcast(transpose(x)), which moves fewer elements."""
    broadcast = op.input.owner
    if not (isinstance(broadcast, linalg.Broadcast) and op.input.has_one_use):
        return
    source, kept = broadcast.input, broadcast.kept_dims
    # An encoding may be tied to the order of the dimensions.
    if not isinstance(source.type, TensorType) or source.type.encoding is not None:
        return
    order = [kept.index(dim) for dim in op.permutation if dim in kept]
    from pyqopt.rewrite.shapes import sizes  # Few runs need it.

    shape = sizes(rw, source)
    init = rw.add(tensor.Empty.build([shape[dim] for dim in order], source.type.element))
    transposed = rw.add(linalg.Transpose.build(source, init, order))
    added = map(op.permutation.index, broadcast.dimensions)
    rw.replace(op, linalg.Broadcast.build(transposed, op.init, added))


@canonicalize.on(linalg.Broadcast)
def merge_broadcasts(op: linalg.Broadcast, rw: Rewriter) -> None:
    """broadcast(broadcast(x)) -> broadcast(x)."""
    if isinstance(inner := op.input.owner, linalg.Broadcast):
        added = [*op.dimensions, *(op.kept_dims[dim] for dim in inner.dimensions)]
        rw.replace(op, linalg.Broadcast.build(inner.input, op.init, sorted(added)))
