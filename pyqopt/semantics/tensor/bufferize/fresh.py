"""The ops that make a new tensor, and so a new buffer."""

from collections.abc import Sequence
from itertools import product

from pyqopt import ir
from pyqopt.analysis.constants import constant_int
from pyqopt.bufferize.buffer_types import dense_type
from pyqopt.bufferize.buffers import Buffers
from pyqopt.bufferize.rules import Rule, SomeOp, bufferizable
from pyqopt.dialects import bufferization, memref, tensor
from pyqopt.ir import AffineSymbol, AnyMemRefType, Block, Region, Value
from pyqopt.rewrite import shapes


class _Fresh(Rule[SomeOp]):
    def allocate(self, buffers: Buffers, sizes: Sequence[Value]) -> Value[ir.MemRefType]:
        return buffers.allocate(self.buffer_type(self.op.results[0]), sizes)

    def allocate_for_operands(self, buffers: Buffers) -> Value[ir.MemRefType]:
        """Put the operands on buffers, and allocate the result at the size that they imply."""
        buffers.convert_operands(self.op)
        result = self.op.results[0]
        sizes = shapes.reified_sizes(buffers, result)
        assert sizes is not None
        return self.allocate(buffers, [size for size in sizes if isinstance(size, Value)])

    def copy_part(
        self,
        buffers: Buffers,
        part: Value[ir.MemRefType],
        whole: Value[ir.MemRefType],
        offsets: Sequence[Value | int],
        sizes: Sequence[Value | int],
    ) -> None:
        # An empty part may start at the end of the whole, and MLIR 22 rejects such a subview.
        if 0 not in part.type.shape:
            view = buffers.add_view(memref.SubView.build(whole, offsets, sizes))
            buffers.copy(part, view, f"'{self.op.name}' makes a new tensor")

    def repeats(self, region: Region) -> bool:
        return True

    def fill(self, buffers: Buffers, buffer: Value[ir.MemRefType], element: Value | Block) -> Value:
        """Set each element to a value, or to what a block yields for its indices.

        Gives the buffer; or a tensor, if linalg ops are to stay on tensors.
        """
        from pyqopt.dialects import linalg

        body = Block([buffer.type.element])
        loop = buffers.insert(linalg.Map.build([], buffer, Region(body)))
        with buffers.at_end(body):
            if isinstance(element, Block):
                indices = [buffers.add(linalg.Index(dim)) for dim in range(buffer.type.rank)]
                terminator = element.terminator
                buffers.inline_block(element, body, indices)
                buffers.replace(terminator, linalg.Yield(terminator.operands))
            else:
                buffers.insert(linalg.Yield([element]))
        if self.state.allows(loop):
            return buffer
        with buffers.before(loop):
            init = buffers.add(bufferization.ToTensor(buffer, self.op.results[0].type))
        filled = buffers.add(loop.clone_onto([init], take_body=True))
        buffers.erase(loop)
        return filled


@bufferizable.of(tensor.Empty)
class Empty(_Fresh[tensor.Empty]):
    def defines(self, result: Value) -> bool:
        return False

    def bufferize(self, buffers: Buffers) -> None:
        if self.op.is_unused:
            buffers.erase(self.op)
        else:
            buffers.replace(self.op, self.allocate(buffers, self.op.dynamic_sizes))


@bufferizable.of(tensor.FromElements)
class FromElements(_Fresh[tensor.FromElements]):
    def bufferize(self, buffers: Buffers) -> None:
        op, buffer = self.op, self.allocate(buffers, [])
        shape = buffer.type.shape
        constants = [buffers.index(n) for n in range(max(shape, default=0) if op.elements else 0)]
        positions = product(*(constants[:size] for size in shape))
        for element, position in zip(op.elements, positions, strict=True):
            buffers.insert(memref.Store(element, buffer, position))
        buffers.replace(op, buffer)


@bufferizable.of(tensor.Splat)
class Splat(_Fresh[tensor.Splat]):
    def bufferize(self, buffers: Buffers) -> None:
        op = self.op
        buffers.replace(op, self.fill(buffers, self.allocate(buffers, op.dynamic_sizes), op.input))


@bufferizable.of(tensor.Generate)
class Generate(_Fresh[tensor.Generate]):
    def bufferize(self, buffers: Buffers) -> None:
        op, buffer = self.op, self.allocate(buffers, self.op.dynamic_extents)
        buffers.replace(op, self.fill(buffers, buffer, op.body.block))


@bufferizable.of(tensor.Pad)
class Pad(_Fresh[tensor.Pad]):
    def buffer_type(self, value: Value) -> AnyMemRefType:
        types = self.state.types
        return dense_type(value.type, types.space_for_copy(types.of(self.op.source), self.op))

    def bufferize(self, buffers: Buffers) -> None:
        op = self.op
        if any((constant_int(amount) or 0) < 0 for amount in (*op.mixed_low, *op.mixed_high)):
            raise op.error("cannot be bufferized: it pads by a negative amount")
        padded = buffers[self.fill(buffers, self.allocate_for_operands(buffers), op.body.block)]
        source = buffers[op.source]
        offsets = [low if (known := constant_int(low)) is None else known for low in op.mixed_low]
        self.copy_part(buffers, source, padded, offsets, buffers.sizes(source))
        buffers.replace(op, padded)


@bufferizable.of(tensor.Concat)
class Concat(_Fresh[tensor.Concat]):
    def bufferize(self, buffers: Buffers) -> None:
        from pyqopt.rewrite.affine import affine_apply

        op, whole = self.op, self.allocate_for_operands(buffers)
        offsets: list[Value | int] = [0] * whole.type.rank
        sizes = buffers.sizes(whole)
        for part in map(buffers.__getitem__, op.inputs):
            sizes[op.dim] = size = buffers.size(part, op.dim)
            self.copy_part(buffers, part, whole, offsets, sizes)
            end = AffineSymbol(0) + AffineSymbol(1)
            offsets[op.dim] = affine_apply(buffers, end, symbols=[offsets[op.dim], size])
        buffers.replace(op, whole)
