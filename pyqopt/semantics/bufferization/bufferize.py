"""The bufferization dialect's own ops."""

from collections.abc import Sequence

from pyqopt.bufferize.buffer_types import dense_type, dense_type_in, tensor_type
from pyqopt.bufferize.buffers import Buffers, fold_to_buffer
from pyqopt.bufferize.rules import Alias, InsertionRule, Rule, bufferizable, is_tensor
from pyqopt.dialects import bufferization, memref
from pyqopt.ir import AnyMemRefType, Value
from pyqopt.rewrite import Rewriter


@bufferizable.of(bufferization.AllocTensor)
class AllocTensor(Rule[bufferization.AllocTensor]):
    def defines(self, result: Value) -> bool:
        return self.op.copy is not None

    def buffer_type(self, value: Value) -> AnyMemRefType:
        op = self.op
        if op.memory_space is not None:
            return dense_type_in(op, value.type, op.memory_space)
        if op.copy is not None:
            types = self.state.types
            return dense_type(value.type, types.space_for_copy(types.of(op.copy), op))
        return self.state.types.fresh(value)

    def bufferize(self, buffers: Buffers) -> None:
        op = self.op
        if op.is_unused:
            buffers.erase(op)
        elif op.copy is None:
            buffers.replace(op, buffers.allocate(self.buffer_type(op.result), op.dynamic_sizes))
        else:
            source, why = buffers[op.copy], f"'{op.name}' asks for a copy"
            buffers.replace(op, buffers.duplicate(source, self.buffer_type(op.result), why))


@bufferizable.of(bufferization.DeallocTensor)
class DeallocTensor(Rule[bufferization.DeallocTensor]):
    def reads(self, index: int) -> bool:
        return False

    def bufferize(self, buffers: Buffers) -> None:
        buffers.replace(self.op, memref.Dealloc(buffers[self.op.tensor]))


@bufferizable.of(bufferization.MaterializeInDestination)
class MaterializeInDestination(InsertionRule[bufferization.MaterializeInDestination]):
    def reads(self, index: int) -> bool:
        return index == 0

    def writes(self, index: int) -> bool:
        return index == 1

    def aliases(self, index: int) -> Sequence[Alias]:
        return (self.alias(1, self.op.results[0]),) if index == 1 else ()

    def must_be_in_place(self, index: int) -> bool:
        return True

    def is_elementwise(self, read: int, write: int) -> bool:
        return True

    def can_extract_piece(self) -> bool:
        return is_tensor(self.op.dest) or self.op.restrict

    def extract_piece(self, rw: Rewriter) -> Value:
        op = self.op
        if is_tensor(op.dest):
            return op.dest
        # Only one tensor may claim to be the sole way to this buffer.
        op.restrict = False
        return rw.add(bufferization.ToTensor(op.dest, tensor_type(op.dest.type), True, True))

    def bufferize(self, buffers: Buffers) -> None:
        op = self.op
        target = buffers[op.dest]
        buffers.copy(buffers[op.source], target)
        buffers.replace(op, [target] * len(op.results))


@bufferizable.of(bufferization.ToTensor)
class ToTensor(Rule[bufferization.ToTensor]):
    """It stays for as long as something uses it; `Buffers` looks through it."""

    def is_writable(self, value: Value) -> bool:
        return self.op.writable

    def check_input(self) -> None:
        if not self.op.restrict and not self.op.is_unused:
            raise self.op.error(
                "to_tensor ops without `restrict` are not supported by One-Shot Analysis"
            )

    def buffer_type(self, value: Value) -> AnyMemRefType:
        type = self.op.buffer.type
        return type if isinstance(type, AnyMemRefType) else self.state.types.unknown(value)

    def bufferize(self, buffers: Buffers) -> None:
        pass


@bufferizable.of(bufferization.ToBuffer)
class ToBuffer(Rule[bufferization.ToBuffer]):
    def writes(self, index: int) -> bool:
        return not self.op.read_only

    def bufferize(self, buffers: Buffers) -> None:
        fold_to_buffer(self.op, buffers)
