"""Evaluates the index dialect, at a width of 64 bits."""

from contextlib import suppress

from pyqopt import ir
from pyqopt.arithmetic import UndefinedBehavior, integers
from pyqopt.dialects import index
from pyqopt.interp import elements, kernels
from pyqopt.interp.machine import Frame, evaluate
from pyqopt.interp.values import Data

_WIDTH = ir.INDEX.width


@evaluate.of(index.Constant, index.BoolConstant)
def evaluate_constant(op: index.Constant | index.BoolConstant, frame: Frame) -> int:
    return op.value.value


@evaluate.of(index.SizeOf)
def evaluate_sizeof(op: index.SizeOf, frame: Frame) -> int:
    return _WIDTH


def _apply(name: str, op: ir.Op, frame: Frame, predicate: str = "") -> Data:
    operands = [frame.data(value) for value in op.operands]
    type = op.results[0].type
    return kernels.apply(frame.machine, name, operands, op.operand_types, type, predicate)


@evaluate.of(index.Binary)
def evaluate_binary(op: index.Binary, frame: Frame) -> int | Data:
    a, b = frame.all(op.operands)
    if isinstance(a, int) and isinstance(b, int):
        # The kernel below reports faults and makes poison.
        with suppress(UndefinedBehavior):
            if (exact := integers.BINARY[op.counterpart](a, b, _WIDTH)) is not None:
                return integers.signed(exact, _WIDTH)
    return _apply(op.counterpart, op, frame)


@evaluate.of(index.Cmp)
def evaluate_cmp(op: index.Cmp, frame: Frame) -> Data:
    return _apply("arith.cmpi", op, frame, op.predicate)


def _signless(type: ir.Type) -> ir.Type:
    return ir.IntegerType(type.width) if isinstance(type, ir.IntegerType) else type


def _reinterpreted(data: Data, old: ir.Type, new: ir.Type) -> Data:
    if old is new:
        return data
    return Data(
        elements.from_bits(elements.to_bits(data.array, old), new), data.undefined, data.error
    )


@evaluate.of(index.Cast)
def evaluate_cast(op: index.Cast, frame: Frame) -> Data:
    """The op says how to widen, whatever the signedness of its types."""
    source, target = _signless(op.input.type), _signless(op.output.type)
    operand = _reinterpreted(frame.data(op.input), op.input.type, source)
    result = kernels.apply(frame.machine, op.counterpart, [operand], [source], target)
    return _reinterpreted(result, target, op.output.type)
