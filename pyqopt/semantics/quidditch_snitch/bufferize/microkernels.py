"""A microkernel on buffers is isolated: it is given everything that it uses."""

from collections.abc import Sequence

from pyqopt.analysis.effects import is_movable
from pyqopt.bufferize.buffers import Buffers
from pyqopt.bufferize.copies import Copies
from pyqopt.bufferize.rules import Alias, Rule, ViewRule, bufferizable, is_tensor
from pyqopt.dialects import bufferization, memref
from pyqopt.dialects import quidditch_snitch as snitch
from pyqopt.ir import Op, Use, Value
from pyqopt.rewrite import Rewriter


def _hoist(value: Value, kernel: Op, rw: Rewriter) -> bool:
    """Define a value before the kernel, if it takes no more than allocations and views."""
    op = value.op
    if not kernel.defines(value):
        return True
    if op is None or op.regions or op.parent_op is not kernel:
        return False
    if not (is_movable(op) or isinstance(op, bufferization.AllocTensor | memref.AllocLike)):
        return False
    if not all(_hoist(operand, kernel, rw) for operand in op.operands):
        return False
    rw.move_before(op, kernel)
    return True


@bufferizable.of(snitch.TensorMicrokernel)
class TensorMicrokernel(Rule[snitch.TensorMicrokernel]):
    def sources(self, value: Value) -> Sequence[Alias]:
        return (Alias(Use(self.op.body.block.terminator, value.index), value),)

    def resolve_conflicts(self, copies: Copies) -> None:
        """A compute core can neither allocate nor transfer."""
        for op in self.op.body.block.ops:
            if isinstance(op, bufferization.AllocTensor):
                _hoist(op.result, self.op, copies.rw)

    def bufferize(self, buffers: Buffers) -> None:
        op, block = self.op, self.op.body.block
        yielded = list(block.terminator.operands)
        buffers.erase(block.terminator)
        if not all(_hoist(buffer, op, buffers) for buffer in yielded):
            raise op.error("yields a buffer that only its body can name")
        body = op.body.take()
        kernel = buffers.insert(snitch.MemRefMicrokernel([], body))
        inputs = body.captured_values()
        if any(map(is_tensor, inputs)):
            raise op.error("holds an op that stays on tensors")
        for value in inputs:
            argument = block.add_argument(value.type, value.loc)
            buffers.replace_uses(value, argument, lambda use: body.contains(use.op))
        kernel.set_operands(inputs)
        kernel.attributes = op.attributes
        buffers.replace(op, yielded)


@bufferizable.of(snitch.MicrokernelYield)
class MicrokernelYield(Rule[snitch.MicrokernelYield]):
    def reads(self, index: int) -> bool:
        return False

    def aliases(self, index: int) -> Sequence[Alias]:
        kernel = self.op.parent_op
        assert kernel is not None
        return (self.alias(index, kernel.results[index]),)

    def must_be_in_place(self, index: int) -> bool:
        return True

    def bufferize(self, buffers: Buffers) -> None:
        buffers.convert_operands(self.op)


@bufferizable.of(snitch.SyncTensor)
class SyncTensor(ViewRule[snitch.SyncTensor]):
    def must_be_in_place(self, index: int) -> bool:
        return True

    def bufferize(self, buffers: Buffers) -> None:
        buffers.insert(snitch.MicrokernelFence())
        buffers.replace(self.op, buffers[self.op.input])
