"""What the memref ops do to memory."""

from collections.abc import Iterable

from pyqopt.analysis.constants import constant_int
from pyqopt.analysis.effects import (
    Allocate,
    Effect,
    Free,
    Read,
    Write,
    effects,
    is_effect_free,
    speculatable,
)
from pyqopt.dialects import memref
from pyqopt.dialects.memref.access import allowed_in_body
from pyqopt.ir import MemRefType


@effects.of(memref.Alloc)
def alloc_effects(op: memref.Alloc) -> Iterable[Effect]:
    return (Allocate(op.memref),)


@effects.of(memref.Alloca)
def alloca_effects(op: memref.Alloca) -> Iterable[Effect]:
    return (Allocate(op.memref, "stack"),)


@effects.of(memref.Realloc)
def realloc_effects(op: memref.Realloc) -> Iterable[Effect]:
    return Read(op.source), Free(op.source), Allocate(op.result), Write(op.result)


@effects.of(memref.Dealloc)
def dealloc_effects(op: memref.Dealloc) -> Iterable[Effect]:
    return (Free(op.memref),)


@effects.of(memref.Load)
def load_effects(op: memref.Load) -> Iterable[Effect]:
    return (Read(op.memref),)


@effects.of(memref.Store, memref.Prefetch)
def store_effects(op: memref.Store | memref.Prefetch) -> Iterable[Effect]:
    """A prefetch counts as a write, which keeps it alive and in its place."""
    return (Write(op.memref),)


@effects.of(memref.Copy)
def copy_effects(op: memref.Copy) -> Iterable[Effect]:
    return Read(op.source), Write(op.target)


@effects.of(memref.AtomicRMW, memref.GenericAtomicRMW)
def atomic_effects(op: memref.AtomicRMW | memref.GenericAtomicRMW) -> Iterable[Effect]:
    return Read(op.memref), Write(op.memref)


@effects.of(memref.Reshape)
def reshape_effects(op: memref.Reshape) -> Iterable[Effect]:
    return (Read(op.shape),)


@effects.of(memref.DmaStart)
def dma_start_effects(op: memref.DmaStart) -> Iterable[Effect]:
    """`memref.dma_wait` has no entry: the transfer may land at any time until then."""
    return Read(op.source[0]), Write(op.destination[0]), Read(op.tag[0]), Write(op.tag[0])


@effects.of(memref.AssumeAlignmentInPlace)
def assumption_effects(op: memref.AssumeAlignmentInPlace) -> Iterable[Effect]:
    """It touches no buffer, but has no result to keep it alive."""
    return (Write(None, "assumptions"),)


@speculatable.of(memref.Dim)
def dim_is_in_range(op: memref.Dim) -> bool:
    type, index = op.source.type, constant_int(op.index)
    return isinstance(type, MemRefType) and index is not None and 0 <= index < type.rank


allowed_in_body.of(memref.GenericAtomicRMW)(is_effect_free)
