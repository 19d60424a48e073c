"""Evaluates the arith dialect, and with it the ops of math that have one result."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from pyqopt import ir
from pyqopt.arithmetic import UndefinedBehavior, integers
from pyqopt.dialects import arith
from pyqopt.dialects.arith.casts import Cast, ScalingCast
from pyqopt.dialects.arith.floats import FloatBinary, FloatUnary
from pyqopt.dialects.arith.integers import MulExtended
from pyqopt.dialects.arith.sums import IntegerBinary
from pyqopt.interp import elements, kernels
from pyqopt.interp.elements import Array
from pyqopt.interp.faults import Fault, Unsupported
from pyqopt.interp.machine import ELEMENTS_PER_STEP, Frame, evaluate
from pyqopt.interp.rounding import selected, unknown_where_inexact
from pyqopt.interp.values import Data, any_undefined, check_same_shapes, choose, constant_data
from pyqopt.ir import Op, Type, element_type

_NO_FLAGS: frozenset[str] = frozenset()


@evaluate.of(arith.Constant)
def evaluate_constant(op: arith.Constant, frame: Frame) -> int | Data:
    value = op.value
    if isinstance(value, ir.IntegerAttr):
        return value.value
    if isinstance(value, ir.DenseAttr) and any(getattr(value.type, "scalable", ())):
        type = ir.VectorType(frame.machine.shape_of(value.type), value.type.element)
        return constant_data(ir.DenseAttr(value.data, type))
    if isinstance(value.type, ir.ShapedType):
        frame.machine.check_size(value.type.shape, value.type.element)
    return frame.machine.once(op, _decoded)


def _decoded(op: arith.Constant) -> Data:
    return constant_data(op.value)


def operands_of(op: Op, frame: Frame) -> list[Data]:
    """The operands of an elementwise op, whose dynamic sizes must agree."""
    operands = [frame.data(value) for value in op.operands]
    if isinstance(op.results[0].type, ir.ContainerType):
        pairs = zip(operands, op.operand_types, strict=True)
        check_same_shapes(*[x.shape for x, type in pairs if isinstance(type, ir.ContainerType)])
    return operands


@evaluate.of(FloatUnary, Cast, arith.CmpF)
def evaluate_elementwise(op: Op, frame: Frame) -> Data:
    return apply_named(op.name, op, frame)


def _bare_kernel(op: FloatBinary) -> kernels.Kernel | None:
    """The numpy function that is all there is to the op, as for most in a scalar loop."""
    is_plain = op.result.type in (ir.F32, ir.F64) and not op.fastmath
    return kernels.CORRECTLY_ROUNDED.get(op.name) if is_plain else None


@evaluate.of(FloatBinary)
def evaluate_float_binary(op: FloatBinary, frame: Frame) -> Data:
    if not frame.machine.rounding and (kernel := frame.machine.once(op, _bare_kernel)):
        a, b = map(frame.data, op.operands)
        if a.undefined is None and b.undefined is None:
            return Data(kernel(a.array, b.array))
    return evaluate_elementwise(op, frame)


def apply_named(name: str, op: Op, frame: Frame) -> Data:
    """The op called `name` on the operands of `op`, under its flags."""
    machine, operands = frame.machine, operands_of(op, frame)
    types = [element_type(value.type) for value in op.operands]
    type = element_type(op.results[0].type)
    predicate, fastmath = getattr(op, "predicate", ""), getattr(op, "fastmath", None) or _NO_FLAGS
    if name in ("arith.maxnumf", "arith.minnumf") and _has_zeros_of_both_signs(operands, type):
        fastmath |= {"nsz"}  # These two may give either zero.
    result = kernels.apply(machine, name, operands, types, type, predicate, fastmath)
    return _under_promises(result, operands, op)


def _has_zeros_of_both_signs(operands: list[Data], type: Type) -> bool:
    a, b = (elements.to_numbers(each.array, type) for each in operands)
    return bool(np.any((a == 0) & (b == 0) & (np.signbit(a) != np.signbit(b))))


def _under_promises(result: Data, operands: list[Data], op: Op) -> Data:
    """Poison where the op's flags promise that there is no NaN or infinity, and there is one."""
    fastmath = getattr(op, "fastmath", None) or _NO_FLAGS
    if fastmath.isdisjoint(("nnan", "ninf")):
        return result
    types = map(element_type, [*op.operand_types, op.results[0].type])
    pairs = zip([*operands, result], types, strict=True)
    broken = [_breaks_promise(*pair, fastmath) for pair in pairs]
    return Data(result.array, any_undefined([result.undefined, *broken]), result.error)


def _breaks_promise(data: Data, type: Type, fastmath: frozenset[str]) -> Array | None:
    if not isinstance(type, ir.FloatType):
        return None
    numbers = elements.to_numbers(data.array, type)
    return np.isnan(numbers) & ("nnan" in fastmath) | np.isinf(numbers) & ("ninf" in fastmath)


def _python_integers(data: Data, type: Type) -> Array:
    signed = ir.IntegerType(max(ir.bit_width(type) or 0, 2))
    if data.array.dtype.kind == "b":
        return elements.from_bits(np.asarray(-data.array.astype(np.int8)), signed).astype(object)
    return data.array.astype(object)


def _for_each(function: Callable[..., object], op: Op, frame: Frame) -> Array:
    """A function of signed Python integers on each element of the operands."""
    type = element_type(op.operands[0].type)
    operands = [_python_integers(data, type) for data in operands_of(op, frame)]
    frame.machine.spend(max(array.size for array in operands) * 64 // ELEMENTS_PER_STEP)
    return np.asarray(np.frompyfunc(function, len(operands), 1)(*operands), object)


def _poisoned(result: Data, where: Callable[..., bool], op: Op, frame: Frame) -> Data:
    return Data(result.array, result.mask | _for_each(where, op, frame).astype(bool), result.error)


def _width(value: ir.Value) -> int:
    return ir.bit_width(element_type(value.type)) or 0


def _operand_width(op: Op) -> int:
    return _width(op.operands[0])


def _plain_integers(op: Op, frame: Frame) -> list[int | None]:
    """Each operand as a Python integer, if it is a defined scalar."""
    operands: list[int | None] = []
    for value in op.operands:
        if isinstance(found := frame[value], int):
            operands.append(found)
        else:
            data = frame.data(value)
            is_plain = not data.shape and data.undefined is None and data.error is None
            is_scalar = is_plain and not isinstance(value.type, ir.ContainerType)
            operands.append(frame.integer(value) if is_scalar else None)
    return operands


def _broken_promise(op: IntegerBinary) -> Callable[[int, int], bool] | None:
    """Tells the operands for which the op's `nsw`, `nuw` or `exact` does not hold."""
    name, width = op.name, _width(op.result)
    if flags := getattr(op, "overflow_flags", None):
        return lambda a, b: integers.overflows(name, a, b, width, flags)
    if not getattr(op, "is_exact", False):
        return None
    if name.startswith("arith.shr"):
        return lambda a, b: not 0 <= b < width or a % (1 << b) != 0
    remainder = integers.BINARY[name.replace("div", "rem")]
    return lambda a, b: remainder(a, b, width) != 0


@evaluate.of(IntegerBinary)
def evaluate_integer_binary(op: IntegerBinary, frame: Frame) -> int | Data:
    is_broken = frame.machine.once(op, _broken_promise)
    a, b = _plain_integers(op, frame)
    if a is not None and b is not None and not is_broken:
        width = frame.machine.once(op, _operand_width)
        try:
            exact = integers.BINARY[op.name](a, b, width)
        except UndefinedBehavior as reason:
            raise Fault(f"has undefined behaviour: {reason}") from None
        if exact is not None:
            return integers.signed(exact, width)
    result = evaluate_elementwise(op, frame)
    return _poisoned(result, is_broken, op, frame) if is_broken else result


@evaluate.of(arith.CmpI)
def evaluate_cmpi(op: arith.CmpI, frame: Frame) -> int | Data:
    a, b = _plain_integers(op, frame)
    if a is not None and b is not None:
        return -integers.compare(op.predicate, a, b, frame.machine.once(op, _operand_width))
    return evaluate_elementwise(op, frame)


@evaluate.of(arith.TruncI)
def evaluate_trunci(op: arith.TruncI, frame: Frame) -> Data:
    result, flags, width = evaluate_elementwise(op, frame), op.overflow_flags, _width(op.result)

    def loses_bits(a: int) -> bool:
        return ("nsw" in flags and a != integers.signed(a, width)) or (
            "nuw" in flags and a != integers.unsigned(a, width)
        )

    return _poisoned(result, loses_bits, op, frame) if flags else result


@evaluate.of(arith.IndexCast, arith.IndexCastUI, arith.Bitcast)
def evaluate_cast_of_any_container(op: Cast, frame: Frame) -> Data:
    if isinstance(op.source.type, ir.AnyMemRefType):
        raise Unsupported("casts a buffer, which has no defined meaning")
    return evaluate_elementwise(op, frame)


@evaluate.of(arith.AddUIExtended, MulExtended)
def evaluate_extended(op: Op, frame: Frame) -> list[Data]:
    width, exact = _width(op.operands[0]), integers.EXTENDED[op.name]
    whole = _for_each(lambda a, b: exact(a, b, width), op, frame)
    operands = operands_of(op, frame)
    undefined = any_undefined(data.undefined for data in operands)
    halves = [
        Data(elements.from_bits(np.asarray(half, object), element_type(result.type)), undefined)
        for half, result in zip((whole, whole >> width), op.results, strict=True)
    ]
    return [unknown_where_inexact(half, operands) for half in halves]


@evaluate.of(arith.TruncF)
def evaluate_truncf(op: arith.TruncF, frame: Frame) -> Data:
    source, data = element_type(op.source.type), frame.data(op.source)
    target = element_type(op.result.type)
    if target is ir.FloatType("f8E8M0FNU") and op.roundingmode is None:
        # MLIR defines the scaling casts by this one, which keeps the exponent and does not round.
        return _exponent_of(data, source, target)
    return _narrowed(data, source, op, frame)


def _exponent_of(data: Data, source: Type, target: Type) -> Data:
    """The power of two in the exponent bits."""
    numbers = np.abs(elements.to_doubles(data.array, source))
    exponents = np.where(numbers == 0, -127, np.maximum(np.frexp(numbers)[1] - 1, -127))
    power = np.where(np.isfinite(numbers), np.exp2(exponents), np.nan)
    return unknown_where_inexact(Data(elements.from_numbers(power, target), data.undefined), [data])


def _narrowed(
    data: Data, source: Type, op: arith.TruncF | arith.ScalingTruncF, frame: Frame
) -> Data:
    """Round to nearest, then step to the neighbour if the op's rounding mode asks for that."""
    target, mode = element_type(op.result.type), op.roundingmode
    nearest = kernels.apply(frame.machine, "arith.truncf", [data], [source], target)
    if mode in (None, "to_nearest_even"):
        return nearest
    assert isinstance(target, ir.FloatType)
    if target.format.specials != "ieee" or (ir.bit_width(source) or 0) > 64:
        raise Unsupported(f"rounds to '{target}' in a mode that cannot be run")

    def magnitude(array: Array, type: Type) -> Array:
        return np.abs(elements.to_doubles(array, type))

    bits = elements.to_bits(nearest.array, target).astype(np.int64)
    exact, got = magnitude(data.array, source), magnitude(nearest.array, target)
    is_negative = bits & target.format.sign_bit != 0
    if mode == "to_nearest_away":
        above = magnitude(elements.from_bits(np.asarray(bits + 1), target), target)
        step = (got < exact) & (above - exact == exact - got)
    else:
        outwards = (mode == "downward") & is_negative | (mode == "upward") & ~is_negative
        step = np.where(outwards, got < exact, -1 * (got > exact))
    rounded = elements.from_bits(np.asarray(bits + step), target)
    return Data(rounded, nearest.undefined, 2 * nearest.bound)


@evaluate.of(ScalingCast)
def evaluate_scaling_cast(op: ScalingCast, frame: Frame) -> Data:
    """The scale counts as the power of two in its exponent bits."""
    machine, (data, scale) = frame.machine, operands_of(op, frame)
    source, scale_type = (element_type(value.type) for value in op.operands)
    wide = source if isinstance(op, arith.ScalingTruncF) else element_type(op.result.type)
    factor = _exponent_of(scale, scale_type, wide)
    if isinstance(op, arith.ScalingTruncF):
        quotient = kernels.combine(machine, "arith.divf", data, factor, wide)
        result = _narrowed(quotient, wide, op, frame)
    else:
        widened = kernels.apply(machine, "arith.extf", [data], [source], wide)
        result = kernels.combine(machine, "arith.mulf", widened, factor, wide)
    return _under_promises(result, [data, scale], op)


@evaluate.of(arith.Select)
def evaluate_select(op: arith.Select, frame: Frame) -> object:
    condition, type = frame.data(op.condition), op.result.type
    is_number = ir.bit_width(type) is not None
    if not is_number and not isinstance(type, ir.VectorType | ir.AnyTensorType):
        return frame[op.true_value if frame.is_true(op.condition) else op.false_value]
    if condition.shape or condition.error is not None:
        _, *arms = operands_of(op, frame)
        return selected(choose(condition, *arms), condition, arms, element_type(type))
    chosen = op.true_value if condition.array else op.false_value
    return frame[chosen] if condition.undefined is None else Data(frame.data(chosen).array, True)
