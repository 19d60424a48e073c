"""Tensor copies become a new buffer and a transfer, unless the source is already in place."""

from collections.abc import Sequence

from pyqopt.bufferize.buffer_types import dense_type_in
from pyqopt.bufferize.buffers import Buffers
from pyqopt.bufferize.rules import Alias, Rule, ViewRule, bufferizable
from pyqopt.dialects import affine, dma, memref
from pyqopt.ir import AffineMap, AffineSymbol, AnyMemRefType, MemRefType, Value
from pyqopt.rewrite import Rewriter


def with_dimensions(rw: Rewriter, buffer: Value) -> Value:
    """A transfer needs at least one dimension."""
    assert isinstance(buffer.type, MemRefType)
    return buffer if buffer.type.rank else rw.add(memref.ExpandShape.build(buffer, (), [1]))


def start_transfer(rw: Rewriter, source: Value, target: Value) -> Value:
    return rw.add(dma.StartTransfer(with_dimensions(rw, source), with_dimensions(rw, target)))


@bufferizable.of(dma.StartTensorCopy)
class StartTensorCopy(Rule[dma.StartTensorCopy]):
    @property
    def is_elided(self) -> bool:
        op, types = self.op, self.state.types
        return (
            not op.has_padding
            and op.copy.type is op.result.type
            and types.space_for_copy(types.of(op.copy), op) is op.memory_space
        )

    def reads(self, index: int) -> bool:
        return not self.is_elided

    def aliases(self, index: int) -> Sequence[Alias]:
        return (self.alias(0, self.op.result),) if self.is_elided else ()

    def buffer_type(self, value: Value) -> AnyMemRefType:
        if self.is_elided:
            return self.state.types.of(self.op.copy)
        return dense_type_in(self.op, value.type, self.op.memory_space)

    def bufferize(self, buffers: Buffers) -> None:
        op = self.op
        if op.is_unused:
            buffers.erase(op)
            return
        source = buffers[op.copy]
        if self.is_elided:
            buffers.replace(op, [source, buffers.add(dma.CompletedToken())])
            return
        sizes, pads = buffers.sizes(source), op.mixed_high_pad
        dynamic = [_sum(buffers, sizes[dim], pads[dim]) for dim in op.result.type.dynamic_dims]
        whole = buffers.allocate(self.buffer_type(op.result), dynamic, "a tensor is copied")
        if op.has_padding and not op.undef_padding:
            zeroed = buffers.add(dma.StartZeroMemTransfer(with_dimensions(buffers, whole)))
            buffers.insert(dma.WaitForTransfer(zeroed))
        inside = buffers.add(memref.SubView.build(whole, [0] * len(sizes), sizes))
        buffers.replace(op, [whole, start_transfer(buffers, source, inside)])


def _sum(rw: Rewriter, *terms: Value | int) -> Value:
    values = [term for term in terms if isinstance(term, Value)]
    constant = sum(term for term in terms if isinstance(term, int))
    if not values:
        return rw.index(constant)
    total = sum(map(AffineSymbol, range(1, len(values))), AffineSymbol(0) + constant)
    return rw.add(affine.Apply(AffineMap(0, len(values), [total]), values))


@bufferizable.of(dma.WaitForTensorCopy)
class WaitForTensorCopy(ViewRule[dma.WaitForTensorCopy]):
    """It reads the original, which keeps that intact while the transfer runs."""

    def must_be_in_place(self, index: int) -> bool:
        return True

    def bufferize(self, buffers: Buffers) -> None:
        buffers.insert(dma.WaitForTransfer(self.op.token))
        buffers.replace(self.op, buffers[self.op.transfer_tensor])
