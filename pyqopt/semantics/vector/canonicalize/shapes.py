"""Broadcasts, shape casts and bit casts."""

from itertools import dropwhile

from pyqopt import ir
from pyqopt.analysis.constants import constant_of
from pyqopt.dialects import vector
from pyqopt.ir import DenseAttr, Value
from pyqopt.ir.elements import pack_bits
from pyqopt.rewrite import IN_PLACE, Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.vector.canonicalize.constants import dense_of, number_of, uniform
from pyqopt.semantics.vector.canonicalize.lanes import UNIT, keeps_lane_order, lane_count


def _significant_dims(value: Value) -> list[vector.Dim]:
    """The dimensions from the first one that is not of size 1."""
    return list(dropwhile(lambda dim: dim == UNIT, vector.vector_dims(value.type)))


@fold.of(vector.Broadcast)
def fold_broadcast(op: vector.Broadcast) -> Folded:
    """A broadcast of a constant is one; leading dimensions of size 1 need no shape cast first."""
    type, inner = op.vector.type, op.source.owner
    if op.source.type is type:
        return op.source
    if number := number_of(op.source):
        return DenseAttr.of([number], type)
    if (
        isinstance(inner, vector.ShapeCast)
        and inner.source.type.rank <= type.rank
        and _significant_dims(inner.source) == _significant_dims(op.source)
    ):
        op.source = inner.source
        return IN_PLACE
    return uniform(op.source, type)


@canonicalize.on(vector.Broadcast)
def merge_broadcasts(op: vector.Broadcast, rw: Rewriter) -> None:
    """broadcast(broadcast(x)) -> broadcast(x)."""
    inner = op.source.owner
    if isinstance(inner, vector.Broadcast):
        rw.set_operand(op, 0, inner.source)


@fold.of(vector.ShapeCast)
def fold_shape_cast(op: vector.ShapeCast) -> Folded:
    """A cast to the same shape is its source, two casts are one, and constants are reshaped."""
    type, known, inner = op.result.type, constant_of(op.source), op.source.owner
    if op.source.type is type:
        return op.source
    if isinstance(inner, vector.ShapeCast) or (
        isinstance(inner, vector.Transpose) and keeps_lane_order(inner)
    ):
        op.source = inner.operands[0]
        return IN_PLACE
    return DenseAttr(known.data, type) if isinstance(known, DenseAttr) else uniform(op.source, type)


@canonicalize.on(vector.ShapeCast)
def merge_broadcast_into_shape_cast(op: vector.ShapeCast, rw: Rewriter) -> None:
    """shape_cast(broadcast(x)) -> shape_cast(x) or broadcast(x), where either is the same."""
    inner, type = op.source.owner, op.result.type
    if not isinstance(inner, vector.Broadcast):
        return
    source = inner.source
    if isinstance(source.type, ir.VectorType) and lane_count(source.type) == lane_count(type):
        rw.set_operand(op, 0, source)
        return
    kept = len(_significant_dims(source))
    ours, theirs = vector.vector_dims(type), vector.vector_dims(op.source.type)
    if vector.broadcast_problem(source.type, type) is None and (
        not kept or ours[-kept:] == theirs[-kept:]
    ):
        rw.replace(op, vector.Broadcast(source, type))


@fold.of(vector.BitCast)
def fold_bitcast(op: vector.BitCast) -> Folded:
    """A cast to the same type is its source, two casts are one, and a splat is widened."""
    type, known, inner = op.result.type, dense_of(op.source), op.source.owner
    if op.source.type is type:
        return op.source
    if isinstance(inner, vector.BitCast):
        op.source = inner.source
        return IN_PLACE
    # The width of `index` depends on the target.
    old, new = op.source.type.element, type.element
    if known is None or not known.is_splat or ir.INDEX in (old, new):
        return None
    narrow, wide = ir.bit_width(old), ir.bit_width(new)
    if not (narrow and wide and narrow < wide and wide % narrow == 0):
        return None
    (bits,) = known.bit_patterns()
    return DenseAttr(pack_bits([sum(bits << at for at in range(0, wide, narrow))], new), type)
