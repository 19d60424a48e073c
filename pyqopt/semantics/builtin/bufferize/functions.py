"""Functions, calls and returns; these take part only with `bufferize-function-boundaries`."""

from collections.abc import Sequence
from functools import cached_property

from pyqopt import ir
from pyqopt.bufferize.blocks import BlocksRule
from pyqopt.bufferize.buffer_types import converted_type, reshaped_like
from pyqopt.bufferize.buffers import Buffers
from pyqopt.bufferize.options import INFER_LAYOUT
from pyqopt.bufferize.rules import TENSOR_TYPES, Alias, Rule, bufferizable, is_tensor
from pyqopt.bufferize.state import Summary
from pyqopt.dialects import bufferization, memref
from pyqopt.dialects.functions import DirectCall, FunctionLike, FunctionReturn
from pyqopt.ir import AnyMemRefType, MemRefType, Type, Use, Value
from pyqopt.ir.memref import layout_rank

_WRITABLE = "bufferization.writable"
_LAYOUT = "bufferization.buffer_layout"


@bufferizable.of(FunctionLike)
class Func(BlocksRule[FunctionLike]):
    def _stated(self, index: int, key: str) -> ir.Attribute | None:
        stored = self.op.arg_attrs
        return stored[index].get(key) if stored else None

    def is_writable(self, value: Value) -> bool:
        return not value.block.is_entry or self._stated(value.index, _WRITABLE) is not ir.FALSE

    def boundary_type(self, type: Type) -> Type:
        if not isinstance(type, TENSOR_TYPES):
            return type
        conversion = self.state.options.function_boundary_type_conversion
        return converted_type(conversion, type, self.state.types.default_space(type))

    @cached_property
    def inputs(self) -> list[Type]:
        """The argument types on buffers."""
        types = []
        for index, declared in enumerate(self.op.function_type.inputs):
            type, layout = self.boundary_type(declared), self._stated(index, _LAYOUT)
            if layout is not None and type is not declared and isinstance(type, MemRefType):
                if layout_rank(layout) not in (None, type.rank):
                    raise self.op.error(f"argument #{index} has a '{_LAYOUT}' of another rank")
                type = type.with_layout(layout)
            types.append(type)
        return types

    def buffer_type(self, value: Value) -> AnyMemRefType:
        if not value.block.is_entry:
            return super().buffer_type(value)
        type = self.inputs[value.index]
        assert isinstance(type, AnyMemRefType)
        return type

    def bufferize(self, buffers: Buffers) -> None:
        op = self.op
        super().bufferize(buffers)
        declared = op.function_type.results
        results = [
            self._convert_result(index, type, buffers) for index, type in enumerate(declared)
        ]
        op.function_type = ir.FunctionType(self.inputs, results)
        if op.arg_attrs:
            op.argument_attributes = [
                {key: value for key, value in each.items() if key not in (_WRITABLE, _LAYOUT)}
                for each in op.argument_attributes
            ]

    def _convert_result(self, index: int, declared: Type, buffers: Buffers) -> Type:
        type, returns = self.boundary_type(declared), self.op.returns
        if type is declared or not returns:
            return type
        assert isinstance(type, AnyMemRefType)
        options = self.state.options
        infers = (
            options.function_boundary_type_conversion == INFER_LAYOUT
            and self.op not in buffers.called
        )
        found = [buffers.existing(each.operands[index]) for each in returns]
        spaces = {type.space if buffer is None else buffer.type.space for buffer in found}
        if infers and len(spaces) == 1:
            type = type.with_space(spaces.pop())
        values: list[Value] = []
        for each, buffer in zip(returns, found, strict=True):
            buffers.op = each
            buffers.before(each)
            if buffer is None:
                values.append(buffers.add(bufferization.ToBuffer(each.operands[index], type)))
            else:
                values.append(buffers.convert(buffer, type))
        precise = list(map(_before_cast, values))
        if infers and self._are_inferable(precise):
            values = precise
        for each, value in zip(returns, values, strict=True):
            each.set_operand(index, value)
        return values[0].type

    def _are_inferable(self, values: list[Value]) -> bool:
        type = values[0].type
        is_strided = isinstance(type, MemRefType) and type.layout is not None
        return all(value.type is type for value in values) and (
            self.state.options.infers_strided_results or not is_strided
        )


def _before_cast(buffer: Value) -> Value:
    return buffer.owner.source if isinstance(buffer.owner, memref.Cast) else buffer


@bufferizable.of(FunctionReturn)
class Return(Rule[FunctionReturn]):
    """The function converts its operands, since all returns must agree."""

    def bufferize(self, buffers: Buffers) -> None:
        pass


@bufferizable.of(DirectCall)
class Call(Rule[DirectCall]):
    """Goes by the callee's summary, and assumes the worst if there is none."""

    @cached_property
    def callee(self) -> FunctionLike | None:
        return self.op.resolve(self.state.symbols)

    @cached_property
    def summary(self) -> Summary | None:
        return self.state.summaries.get(self.callee) if self.callee else None

    def reads(self, index: int) -> bool:
        return self.summary is None or index in self.summary.read

    def writes(self, index: int) -> bool:
        return self.summary is None or index in self.summary.written

    def holds(self, index: int) -> bool:
        return self.writes(index)

    def aliases(self, index: int) -> Sequence[Alias]:
        op, summary = self.op, self.summary
        if summary is None:
            return [Alias(Use(op, index), v, False, False) for v in op.results if is_tensor(v)]
        aliases = []
        for position in summary.aliasing_results[index]:
            is_equivalent = summary.equivalent_argument.get(position) == index
            aliases.append(
                Alias(Use(op, index), op.results[position], is_equivalent, is_equivalent)
            )
        return aliases

    def results_that_may_overlap(self) -> Sequence[tuple[Value, Value]]:
        results = self.op.results
        if self.summary is None:
            tensors = list(filter(is_tensor, results))
            return [(tensors[0], other) for other in tensors[1:]]
        return [(results[a], results[b]) for a, b in self.summary.overlapping_results]

    def is_writable(self, value: Value) -> bool:
        """A callee can return a constant."""
        if self.summary is None:
            return self.callee is not None and not self.state.may_give_read_only(self.callee)
        return value.index not in self.summary.read_only_results

    def _callee_rule(self) -> Func:
        rule = self.callee and self.state.rule(self.callee)
        if not isinstance(rule, Func):
            raise self.op.error("calls a function that is not being bufferized")
        return rule

    def _returned_type(self, index: int) -> Type:
        rule = self._callee_rule()
        return rule.boundary_type(rule.op.function_type.results[index])

    def buffer_type(self, value: Value) -> AnyMemRefType:
        type = self._returned_type(value.index)
        assert isinstance(type, AnyMemRefType)
        is_same_shape = getattr(type, "shape", None) == getattr(value.type, "shape", None)
        return type if is_same_shape else reshaped_like(value.type, type)

    def bufferize(self, buffers: Buffers) -> None:
        op, callee = self.op, self._callee_rule()
        buffers.called.add(callee.op)
        buffers.convert_operands(op, callee.inputs)
        call = op.create(
            op.operands, map(self._returned_type, range(len(op.results))), op.properties
        )
        buffers.insert(call).attributes = op.attributes
        results = []
        for old, new in zip(op.results, call.results, strict=True):
            type = self.buffer_type(old) if is_tensor(old) else new.type
            results.append(new if type is new.type else buffers.add(memref.Cast(new, type)))
        buffers.replace(op, results)
