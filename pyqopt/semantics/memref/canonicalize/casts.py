"""Casts: dropping them, and letting their users take the source instead."""

from typing import Any

from pyqopt.dialects import memref
from pyqopt.ir import MemRefType, Op, Value, compatible_shapes
from pyqopt.rewrite import IN_PLACE, Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.shared.buffer_casts import skip_casts


def uncast(value: Value) -> Value[MemRefType] | None:
    """The source of the cast that gives `value`, if that cast only forgets static facts."""
    cast = value.owner
    if isinstance(cast, memref.Cast) and memref.keeps_static_facts(cast.source.type, value.type):
        source: Value[Any] = cast.source
        return source
    return None


def replace_with_cast(op: Op, new: Op, rw: Rewriter) -> None:
    """Replace an op by a new one whose result may have another, cast-compatible type."""
    value, type = rw.add(new), op.results[0].type
    rw.replace(op, value if value.type is type else memref.Cast(value, type))


@fold.of(memref.Load, memref.Dealloc, memref.Prefetch, memref.DmaWait)
def fold_cast_into_first_operand(op: Op) -> Folded:
    """use(cast(x)) -> use(x)."""
    return skip_casts(op, (0,))


@fold.of(memref.Store, memref.AtomicRMW)
def fold_cast_into_destination(op: Op) -> Folded:
    """store(v, cast(x)) -> store(v, x). The stored value may be a memref, and keeps its type."""
    return skip_casts(op, (1,))


@fold.of(memref.DmaStart)
def fold_casts_into_dma(op: memref.DmaStart) -> Folded:
    """dma_start(cast(x), ...) -> dma_start(x, ...)."""
    return skip_casts(op, range(len(op.operands)))


@fold.of(memref.Cast)
def fold_cast(op: memref.Cast) -> Folded:
    """cast(x) -> x for an unchanged type, and cast(cast(x)) -> cast(x)."""
    if op.source.type is op.dest.type:
        return op.source
    inner = op.source.owner
    if isinstance(inner, memref.Cast) and memref.are_cast_compatible(
        inner.source.type, op.dest.type
    ):
        return skip_casts(op, (0,))
    return None


@fold.of(memref.MemorySpaceCast)
def fold_memory_space_cast(op: memref.MemorySpaceCast) -> Folded:
    """A cast to the same space is its source, and two casts are one."""
    inner = op.source.owner
    if isinstance(inner, memref.MemorySpaceCast) and inner is not op:
        op.source = inner.source
        return IN_PLACE
    return op.source if op.source.type is op.dest.type else None


@fold.of(memref.Copy)
def fold_casts_into_copy(op: memref.Copy) -> Folded:
    """copy(cast(x), y) -> copy(x, y), and likewise for the target."""
    for position, operand in enumerate(op.operands):
        source = uncast(operand)
        if source and compatible_shapes(source.type, op.operands[1 - position].type):
            op.set_operand(position, source)
            return IN_PLACE
    return None


@canonicalize.on(memref.Copy)
def drop_idle_copy(op: memref.Copy, rw: Rewriter) -> None:
    """A copy of no elements, or of a buffer onto itself, does nothing."""
    if op.source is op.target or any(
        isinstance(type, MemRefType) and 0 in type.shape for type in op.operand_types
    ):
        rw.erase(op)
