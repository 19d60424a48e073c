"""The effects of iree_vector_ext's ops."""

from collections.abc import Iterable

from pyqopt.analysis.effects import Effect, Read, Write, effects
from pyqopt.analysis.memory_use import space_needed_later
from pyqopt.dialects import gpu, iree_vector_ext
from pyqopt.ir import Attribute, MemRefType


@effects.of(iree_vector_ext.TransferGather)
def gather_effects(op: iree_vector_ext.TransferGather) -> Iterable[Effect]:
    return (Read(op.base),) if isinstance(op.base.type, MemRefType) else ()


@effects.of(iree_vector_ext.TransferScatter)
def scatter_effects(op: iree_vector_ext.TransferScatter) -> Iterable[Effect]:
    return (Write(op.base),) if op.is_on_buffers else ()


@space_needed_later.of(iree_vector_ext.ToLayout)
def conversion_space(op: iree_vector_ext.ToLayout) -> Attribute | None:
    return None if op.shared_memory_conversion is None else gpu.WORKGROUP
