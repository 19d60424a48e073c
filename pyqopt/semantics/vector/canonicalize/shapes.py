"""Broadcasts, shape casts and vectors built from elements."""

from pyqopt.analysis.constants import constant_of
from pyqopt.dialects import vector
from pyqopt.dialects.ub import POISON
from pyqopt.ir import (
    DenseAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    Value,
    VectorType,
    op_class,
)
from pyqopt.rewrite import IN_PLACE, Folded, Rewriter, canonicalize, fold


def _significant_dims(value: Value) -> list[tuple[int, bool]]:
    """The dimensions from the first one that is not of size 1."""
    dims = vector.vector_dims(value.type)
    while dims and dims[0] == (1, False):
        del dims[0]
    return dims


@fold.of(vector.Broadcast)
def fold_broadcast(op: vector.Broadcast) -> Folded:
    """A broadcast of a constant is one; leading dimensions of size 1 need no shape cast first."""
    type, known, inner = op.vector.type, constant_of(op.source), op.source.owner
    if op.source.type is type:
        return op.source
    if isinstance(known, IntegerAttr | FloatAttr):
        return DenseAttr.of([known], type)
    if isinstance(known, DenseAttr) and known.is_splat:
        return DenseAttr(known.data, type)
    if known is POISON:
        return known
    if (
        isinstance(inner, vector.ShapeCast)
        and inner.source.type.rank <= type.rank
        and _significant_dims(inner.source) == _significant_dims(op.source)
    ):
        op.source = inner.source
        return IN_PLACE
    return None


@canonicalize.on(vector.Broadcast)
def merge_broadcasts(op: vector.Broadcast, rw: Rewriter) -> None:
    """broadcast(broadcast(x)) -> broadcast(x)."""
    inner = op.source.owner
    if isinstance(inner, vector.Broadcast) and inner is not op:
        rw.set_operand(op, 0, inner.source)


@fold.of(vector.ShapeCast)
def fold_shape_cast(op: vector.ShapeCast) -> Folded:
    """A cast to the same shape is its source, two casts are one, and constants are reshaped."""
    type, known, inner = op.result.type, constant_of(op.source), op.source.owner
    if op.source.type is type:
        return op.source
    if isinstance(inner, vector.ShapeCast):
        op.source = inner.source
        return IN_PLACE
    if isinstance(known, DenseAttr):
        return DenseAttr(known.data, type)
    return known if known is POISON else None


@canonicalize.on(vector.ShapeCast)
def merge_broadcast_into_shape_cast(op: vector.ShapeCast, rw: Rewriter) -> None:
    """shape_cast(broadcast(x)) -> shape_cast(x) or broadcast(x), where either is the same."""
    inner, type = op.source.owner, op.result.type
    if not isinstance(inner, vector.Broadcast):
        return
    source = inner.source
    if isinstance(source.type, VectorType) and source.type.num_elements == type.num_elements:
        if sum(source.type.scalable) == sum(type.scalable):
            rw.set_operand(op, 0, source)
        return
    kept = len(_significant_dims(source))
    ours, theirs = vector.vector_dims(type), vector.vector_dims(op.source.type)
    if vector.broadcast_problem(source.type, type) is None and (
        not kept or ours[-kept:] == theirs[-kept:]
    ):
        rw.replace(op, vector.Broadcast(source, type))


@fold.of(vector.FromElements)
def fold_from_elements(op: vector.FromElements) -> Folded:
    """A vector of constants is one."""
    known = [constant_of(element) for element in op.elements]
    numbers = [each for each in known if isinstance(each, IntegerAttr | FloatAttr)]
    return DenseAttr.of(numbers, op.dest.type) if len(numbers) == len(known) else None


@canonicalize.on(vector.FromElements)
def broadcast_repeated_element(op: vector.FromElements, rw: Rewriter) -> None:
    """from_elements(x, x, ...) -> broadcast(x)."""
    if len(set(op.operands)) == 1:
        rw.replace(op, vector.Broadcast(op.operands[0], op.dest.type))


@canonicalize.on(vector.Reduction)
def extract_only_element(op: vector.Reduction, rw: Rewriter) -> None:
    """The reduction of one element is that element, combined with the accumulator."""
    type, kind = op.vector.type, op.kind
    if type.num_elements != 1 or any(type.scalable) or op.is_masked:
        return
    value = rw.add(vector.Extract.build(op.vector, [0] * type.rank))
    if op.acc is not None:
        is_float = isinstance(type.element, FloatType)
        if kind in ("add", "mul", "and", "or", "xor"):
            kind += "f" if is_float else "i"
        flags = {"fastmath": op.properties["fastmath"]} if is_float else {}
        value = rw.add(op_class(f"arith.{kind}").create([value, op.acc], [value.type], flags))
    rw.replace(op, value)
