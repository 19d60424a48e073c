"""Casts and reshapes: the same buffer under another type, or else a dense copy of it."""

from pyqopt.bufferize.buffer_types import dense_type, reshaped_like
from pyqopt.bufferize.buffers import Buffers
from pyqopt.bufferize.rules import SomeOp, ViewRule, bufferizable
from pyqopt.dialects import memref, tensor
from pyqopt.ir import DYNAMIC, AnyMemRefType, MemRefType, Type, Value


@bufferizable.of(tensor.Cast)
class Cast(ViewRule[tensor.Cast]):
    def buffer_type(self, value: Value) -> AnyMemRefType:
        return reshaped_like(value.type, self.state.types.of(self.op.source))

    def bufferize(self, buffers: Buffers) -> None:
        source, type = buffers[self.op.source], self.buffer_type(self.op.result)
        buffers.replace(self.op, source if source.type is type else memref.Cast(source, type))


class _Reshaping(ViewRule[SomeOp]):
    def copy_type(self, shaped: Type, source: MemRefType) -> AnyMemRefType:
        return dense_type(shaped, self.state.types.space_for_copy(source, self.op))

    def dense_copy(self, source: Value[MemRefType], buffers: Buffers) -> Value:
        why = f"'{self.op.name}' needs a contiguous buffer, which '{source.type}' may not be"
        return buffers.duplicate(source, self.copy_type(source.type, source.type), why)


@bufferizable.of(tensor.ExpandShape)
class ExpandShape(ViewRule[tensor.ExpandShape]):
    def buffer_type(self, value: Value) -> MemRefType:
        op, source = self.op, self.state.types.strided(self.op.src, self.op)
        return memref.expanded_type(source, op.result.type.shape, op.reassociation)

    def bufferize(self, buffers: Buffers) -> None:
        op, type = self.op, self.buffer_type(self.op.result)
        if not op.reassociation and not type.is_static:
            ones = [1] * type.rank
            expanded = buffers.add(memref.ExpandShape.build(buffers[op.src], (), ones))
            buffers.replace(op, memref.Cast(expanded, type))
            return
        # Unlike the tensor op, the memref op must list a size as its type has it.
        pairs = zip(op.mixed_output_shape, type.shape, strict=True)
        sizes = [size if static == DYNAMIC else static for size, static in pairs]
        buffers.replace(
            op, memref.ExpandShape.build(buffers[op.src], op.reassociation, sizes, type)
        )


@bufferizable.of(tensor.CollapseShape)
class CollapseShape(_Reshaping[tensor.CollapseShape]):
    def reads(self, index: int) -> bool:
        """It may have to copy."""
        return True

    def buffer_type(self, value: Value) -> AnyMemRefType:
        source, groups = self.state.types.of(self.op.src), self.op.reassociation
        assert isinstance(source, MemRefType)
        is_view = memref.is_guaranteed_collapsible(source, groups)
        collapsed = memref.collapsed_type(source, groups) if is_view else None
        return collapsed or self.copy_type(value.type, source)

    def bufferize(self, buffers: Buffers) -> None:
        op, source = self.op, buffers[self.op.src]
        if not memref.is_guaranteed_collapsible(source.type, op.reassociation):
            source = self.dense_copy(source, buffers)
        if not op.reassociation and not source.type.is_static:
            ones = source.type.with_shape([1] * source.type.rank)
            source = buffers.add(memref.Cast(source, ones))
        buffers.replace(op, memref.CollapseShape.build(source, op.reassociation))


@bufferizable.of(tensor.Reshape)
class Reshape(_Reshaping[tensor.Reshape]):
    def buffer_type(self, value: Value) -> AnyMemRefType:
        source = self.state.types.of(self.op.source)
        if isinstance(source, MemRefType) and source.layout is not None:
            return self.copy_type(value.type, source)
        return dense_type(value.type, source.space)

    def bufferize(self, buffers: Buffers) -> None:
        op = self.op
        source, shape = buffers[op.source], buffers[op.shape]
        if isinstance(source.type, MemRefType) and source.type.layout is not None:
            source = self.dense_copy(source, buffers)
        buffers.replace(op, memref.Reshape(source, shape, self.buffer_type(op.result)))
