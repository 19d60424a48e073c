"""Builders of the scalar arithmetic that several lowerings of TOSA need."""

from pyqopt import ir
from pyqopt.dialects import arith, tosa
from pyqopt.dialects.tosa.ranges import limits
from pyqopt.ir import FloatType, IntegerType, Type, Value
from pyqopt.rewrite import Rewriter


def number(rw: Rewriter, value: float, type: Type) -> Value:
    """A scalar constant, or a splat."""
    attribute = ir.scalar_attr(value, ir.element_type(type))
    if isinstance(type, ir.ShapedType):
        return rw.constant(ir.DenseAttr.of([attribute], type))
    return rw.constant(attribute)


def width(type: Type) -> int:
    element = ir.element_type(type)
    assert isinstance(element, IntegerType | FloatType)
    return element.width


def convert(rw: Rewriter, value: Value, type: Type, unsigned: bool = False) -> Value:
    """Extend or truncate an integer to another, or a float to another."""
    if value.type is type:
        return value
    grows = width(type) > width(value.type)
    if not isinstance(type, FloatType):
        extension = arith.ExtUI if unsigned else arith.ExtSI
        return rw.add(extension(value, type) if grows else arith.TruncI(value, type))
    if width(type) == width(value.type):
        # No op goes from f16 to bf16, or between 8-bit formats. f32 holds them all exactly.
        value = rw.add(arith.ExtF(value, ir.F32))
    return rw.add(arith.ExtF(value, type) if grows else arith.TruncF(value, type))


def clamp(rw: Rewriter, value: Value, low: Value, high: Value, unsigned: bool = False) -> Value:
    if isinstance(value.type, FloatType):
        return rw.add(arith.MaximumF(rw.add(arith.MinimumF(value, high)), low))
    if unsigned:
        return rw.add(arith.MinUI(high, rw.add(arith.MaxUI(low, value))))
    return rw.add(arith.MinSI(high, rw.add(arith.MaxSI(low, value))))


def saturate(rw: Rewriter, value: Value, type: Type, unsigned: bool = False) -> Value:
    """The nearest integer of `type` to a signed one."""
    if width(type) > width(value.type):
        value = convert(rw, value, type)
    low, high = (number(rw, limit, value.type) for limit in limits(type, unsigned))
    return convert(rw, clamp(rw, value, low, high), type)


def is_nan(rw: Rewriter, value: Value) -> Value:
    return rw.add(arith.CmpF("uno", value, value))


def ignores_nan(op: ir.Op) -> bool:
    """Whether the op compares floats and lets any number win against a NaN."""
    is_on_floats = isinstance(ir.element_type(op.operands[0].type), FloatType)
    return is_on_floats and isinstance(op, tosa.WithNanMode) and op.nan_mode == "IGNORE"


def unless_nan(rw: Rewriter, a: Value, b: Value, result: Value) -> Value:
    """`result`, but if one of `a` and `b` is NaN, the other."""
    a_is_nan, b_is_nan = is_nan(rw, a), is_nan(rw, b)
    return rw.add(arith.Select(b_is_nan, a, rw.add(arith.Select(a_is_nan, b, result))))


def apply_scale(
    rw: Rewriter, value: Value, multiplier: Value, shift: Value, mode: str = "SINGLE_ROUND"
) -> Value:
    return rw.add(tosa.ApplyScale(value, multiplier, shift, ir.I32, mode))
