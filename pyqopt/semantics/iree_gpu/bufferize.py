"""Barriers on tensors become barriers on memory."""

from collections.abc import Sequence
from typing import Any

from pyqopt import ir
from pyqopt.bufferize.buffer_types import is_in_binding
from pyqopt.bufferize.buffers import Buffers
from pyqopt.bufferize.copies import Copies
from pyqopt.bufferize.rules import (
    Alias,
    DestinationRule,
    IdentityRule,
    Rule,
    ViewRule,
    bufferizable,
)
from pyqopt.dialects import amdgpu, arith, gpu, iree_gpu, scf
from pyqopt.ir import AnyMemRefType, MemRefType, Use, Value


def _barrier(values: Sequence[Value[Any]]) -> gpu.Barrier:
    """A barrier that fences the memory of these values: all memory, if that is not plain."""
    types = [value.type for value in values if isinstance(value.type, AnyMemRefType)]
    spaces = {
        gpu.GLOBAL if is_in_binding(type) or type.space is amdgpu.FAT_RAW_BUFFER else type.space
        for type in types
    } - {gpu.PRIVATE}
    fenced = [space for space in (gpu.GLOBAL, gpu.WORKGROUP) if space in spaces]
    return gpu.Barrier(ir.ArrayAttr(fenced) if fenced and len(fenced) == len(spaces) else None)


@bufferizable.of(iree_gpu.BarrierRegion)
class BarrierRegion(Rule[iree_gpu.BarrierRegion]):
    """Threads share its inputs on purpose, so writes to the region's arguments are no race."""

    forwards_operands = True

    def reads(self, index: int) -> bool:
        return False

    def aliases(self, index: int) -> Sequence[Alias]:
        return (self.alias(index, self.op.body.arguments[index]),)

    def sources(self, value: Value) -> Sequence[Alias]:
        source = self.op.body.block.terminator if value.owner is self.op else self.op
        return (Alias(Use(source, value.index), value),)

    def is_writable(self, value: Value) -> bool:
        return True

    def buffer_type(self, value: Value) -> AnyMemRefType:
        return self.state.types.of(self.sources(value)[0].use.value)

    def bufferize(self, buffers: Buffers) -> None:
        op, block = self.op, self.op.body.block
        inputs = [buffers[each] for each in op.inputs]
        for argument, value in zip(list(block.arguments), inputs, strict=True):
            buffers.replace_uses(buffers[argument], value)
        outputs = list(block.terminator.operands)
        buffers.insert(_barrier([*inputs, *outputs]))
        for inner in block.ops[:-1]:
            buffers.move_before(inner, op)
        buffers.insert(_barrier([*inputs, *outputs]))
        buffers.replace(op, outputs)


@bufferizable.of(iree_gpu.Yield)
class Yield(Rule[iree_gpu.Yield]):
    def check_input(self) -> None:
        if not isinstance(self.op.parent_op, iree_gpu.BarrierRegion):
            raise self.op.error(f"can be bufferized only inside '{iree_gpu.BarrierRegion.name}'")

    def reads(self, index: int) -> bool:
        return False

    def aliases(self, index: int) -> Sequence[Alias]:
        parent = self.op.parent_op
        return (self.alias(index, parent.results[index]),) if parent else ()

    def must_be_in_place(self, index: int) -> bool:
        return True

    def bufferize(self, buffers: Buffers) -> None:
        buffers.convert_operands(self.op)


@bufferizable.of(iree_gpu.ValueBarrier)
class ValueBarrier(IdentityRule[iree_gpu.ValueBarrier]):
    def bufferize(self, buffers: Buffers) -> None:
        buffers.insert(_barrier([buffers[each] for each in self.op.inputs]))
        super().bufferize(buffers)


@bufferizable.of(iree_gpu.BufferResourceCast)
class BufferResourceCast(ViewRule[iree_gpu.BufferResourceCast]):
    """Only a binding can be reached through a buffer descriptor. Other buffers stay as they are."""

    def buffer_type(self, value: Value) -> AnyMemRefType:
        type = self.state.types.of(self.op.source)
        if not (isinstance(type, MemRefType) and is_in_binding(type) and type.strided):
            return type
        if type.layout is not None:
            strides = type.strided.strides
            is_dense = ir.DYNAMIC not in strides and strides == ir.row_major_strides(type.shape)
            type = type.with_layout(None if is_dense else ir.StridedLayout(strides, 0))
        return type.with_space(amdgpu.FAT_RAW_BUFFER)

    def bufferize(self, buffers: Buffers) -> None:
        op = self.op
        buffer, type = buffers[op.source], self.buffer_type(op.result)
        if type is not buffer.type:
            stride = op.cache_swizzle_stride
            narrow = stride and buffers.add(arith.IndexCast(stride, ir.IntegerType(14)))
            buffer = buffers.add(
                amdgpu.FatRawBufferCast(buffer, type, None, narrow, reset_offset=True)
            )
        buffers.replace(op, buffer)


@bufferizable.of(iree_gpu.CoalescedGatherDma)
class CoalescedGatherDma(DestinationRule[iree_gpu.CoalescedGatherDma]):
    @property
    def _ends_forall(self) -> bool:
        return isinstance(self.op.parent_op, scf.InParallel)

    def reads(self, index: int) -> bool:
        return not (self._ends_forall and self.writes(index))

    def resolve_conflicts(self, copies: Copies) -> None:
        """Writing into a copy of a shared output would lose the result."""
        if not self._ends_forall:
            copies.for_operands(self)

    def bufferize(self, buffers: Buffers) -> None:
        super().bufferize(buffers)
        if self._ends_forall and (terminator := self.op.parent_op):
            buffers.move_before(self.op, terminator)
