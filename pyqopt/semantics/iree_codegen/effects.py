"""The effects of iree_codegen's ops."""

from collections.abc import Iterable

from pyqopt.analysis.effects import Effect, Read, Write, effects
from pyqopt.dialects import iree_codegen
from pyqopt.ir import AnyMemRefType


@effects.of(iree_codegen.LoadFromBuffer)
def load_effects(op: iree_codegen.LoadFromBuffer) -> Iterable[Effect]:
    return (Read(op.buffer),)


@effects.of(iree_codegen.StoreToBuffer)
def store_effects(op: iree_codegen.StoreToBuffer) -> Iterable[Effect]:
    return (Write(op.buffer),)


@effects.of(iree_codegen.UKernel)
def microkernel_effects(op: iree_codegen.UKernel) -> Iterable[Effect]:
    """Nothing says what it does with a buffer among its other operands, so it may write that."""
    for index, operand in enumerate(op.operands):
        if isinstance(operand.type, AnyMemRefType):
            yield Read(operand)
            if index >= len(op.inputs):
                yield Write(operand)


@effects.of(iree_codegen.WorkgroupCountHint)
def hint_effects(op: iree_codegen.WorkgroupCountHint) -> Iterable[Effect]:
    """It touches no buffer, but has no result to keep it alive."""
    return (Write(None, "launch"),)


@effects.of(iree_codegen.InnerTiled)
def inner_tiled_effects(op: iree_codegen.InnerTiled) -> Iterable[Effect]:
    """Once its tiles are spread over lanes, it depends on those that run."""
    is_whole = getattr(op.semantics, "distributed", None) is False
    is_on_gpu = getattr(op.semantics, "name", "").startswith("iree_gpu")
    return (Read(None, "lanes"),) if is_on_gpu and not is_whole else ()
