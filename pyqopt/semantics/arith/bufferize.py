"""The arith ops that can work on whole buffers."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.bufferize.buffer_types import common_type
from pyqopt.bufferize.buffers import Buffers
from pyqopt.bufferize.rules import Alias, Rule, ViewRule, bufferizable
from pyqopt.dialects import arith, memref
from pyqopt.ir import AnyMemRefType, Diagnostic, MemRefType, Value


@bufferizable.of(arith.Constant)
class Constant(Rule[arith.Constant]):
    def is_writable(self, value: Value) -> bool:
        return False

    def bufferize(self, buffers: Buffers) -> None:
        op, type = self.op, self.buffer_type(self.op.result)
        assert isinstance(type, MemRefType)
        buffers.replace(
            op, memref.GetGlobal(buffers.constants.global_for(op, op.value, type), type)
        )


@bufferizable.of(arith.IndexCast)
class IndexCast(ViewRule[arith.IndexCast]):
    def buffer_type(self, value: Value) -> AnyMemRefType:
        return self.state.types.of(self.op.operands[0]).with_element(ir.element_type(value.type))

    def bufferize(self, buffers: Buffers) -> None:
        buffers.retype_results(self.op)
        buffers.convert_operands(self.op)


@bufferizable.of(arith.Select)
class Select(Rule[arith.Select]):
    def reads(self, index: int) -> bool:
        return index == 0

    def aliases(self, index: int) -> Sequence[Alias]:
        return (self.alias(index, self.op.result, is_definite=False),) if index else ()

    def buffer_type(self, value: Value) -> AnyMemRefType:
        return common_type(
            [self.state.types.of(operand) for operand in self.op.operands[1:]],
            lambda: Diagnostic(self.op.loc, "inconsistent memory space on true/false operands"),
        )

    def bufferize(self, buffers: Buffers) -> None:
        op = self.op
        if op.condition.type is not ir.I1:
            raise op.error("only i1 condition values are supported").hint(
                op.loc, "'convert-elementwise-to-linalg' lowers an elementwise select"
            )
        type = self.buffer_type(op.result)
        buffers.convert_operands(op, [ir.I1, type, type])
        buffers.retype(op.result, type)
