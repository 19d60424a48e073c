"""Arith and math ops on integer and float attributes, rounded at the result's own width."""

from __future__ import annotations

import math
from collections.abc import Sequence

from pyqopt.arithmetic import floats, integers
from pyqopt.ir import FALSE, TRUE, FloatAttr, FloatType, IntegerAttr, Type, bit_width, scalar_attr

Scalar = IntegerAttr | FloatAttr

_Ratio = tuple[int, int]


def compute(
    name: str, operands: Sequence[Scalar], result: Type, predicate: str = ""
) -> Scalar | None:
    """The result of a one-result op, overflow flags aside. May raise `UndefinedBehavior`.

    None stands for poison, and for what cannot be computed here: an unknown op, or a float
    wider than 64 bits where double precision would not be exact.
    """
    first = operands[0]
    if name == "arith.bitcast":
        bits = first.bits if isinstance(first, FloatAttr) else first.unsigned
        return (
            FloatAttr(bits, result) if isinstance(result, FloatType) else IntegerAttr(bits, result)
        )
    if isinstance(first, FloatAttr):
        return _on_floats(name, first, operands, result, predicate)
    values, width = [int(operand.value) for operand in operands], first.type.width
    if name in ("arith.sitofp", "arith.uitofp"):
        return FloatAttr.of(first.value if name == "arith.sitofp" else first.unsigned, result)
    if name == "arith.cmpi":
        return TRUE if integers.compare(predicate, values[0], values[1], width) else FALSE
    if name in integers.UNARY:
        return IntegerAttr(integers.UNARY[name](values[0], width), result)
    value = integers.BINARY[name](values[0], values[1], width) if name in integers.BINARY else None
    return None if value is None else IntegerAttr(value, result)


def _on_floats(
    name: str, first: FloatAttr, operands: Sequence[Scalar], result: Type, predicate: str
) -> Scalar | None:
    format, bits = first.type.format, first.bits
    if name in ("arith.negf", "math.absf") and format.sign_bit and format.specials == "ieee":
        return FloatAttr(
            bits ^ format.sign_bit if name == "arith.negf" else bits & ~format.sign_bit, first.type
        )
    if name.startswith("math.is"):
        return TRUE if _classify(name, first) else FALSE
    if name == "math.fma" or format.width > 64:
        exact = _exactly(name, operands, result)
        if exact is not None or not all(map(_fits_double, operands)):
            return exact
    values = [operand.value for operand in operands]
    if name == "arith.cmpf":
        return TRUE if floats.compare(predicate, values[0], values[1]) else FALSE
    if name in ("arith.fptosi", "arith.fptoui"):
        integer = floats.to_integer(values[0], bit_width(result) or 0, name == "arith.fptosi")
        return None if integer is None else IntegerAttr(integer, result)
    if name in ("arith.extf", "arith.truncf"):
        value = values[0]
    elif name == "math.fma":
        # An infinite addend wins, even where the product alone would overflow.
        absorbs = math.isinf(values[2]) and all(map(math.isfinite, values[:2]))
        value = values[2] if absorbs else values[0] * values[1] + values[2]
    elif name == "math.clampf":
        lesser = floats.BINARY["arith.minimumf"](values[0], values[2])
        value = floats.BINARY["arith.maximumf"](lesser, values[1])
    elif name in floats.UNARY and format.width <= 64:
        value = floats.UNARY[name](values[0])
    elif name in floats.BINARY and (format.width <= 64 or name.startswith("arith.")):
        value = floats.BINARY[name](values[0], values[1])
    else:
        return None
    if math.isnan(value) and name not in ("arith.extf", "arith.truncf", "math.copysign"):
        # The sign of a new NaN differs between processors; this keeps output the same on all.
        return next((x for x in operands if math.isnan(x.value)), FloatAttr.of(math.nan, result))
    return FloatAttr.of(value, result)


def _classify(name: str, number: FloatAttr) -> bool:
    format, bits = number.type.format, number.bits
    if name == "math.isnan":
        return format.is_nan(bits)
    if name == "math.isinf":
        return format.is_infinite(bits)
    if format.is_nan(bits) or format.is_infinite(bits):
        return False
    return name == "math.isfinite" or format.exact(bits)[0].bit_length() == format.precision


def _fits_double(number: Scalar) -> bool:
    return math.isnan(number.value) or scalar_attr(number.value, number.type) is number


def _ratio(number: Scalar) -> _Ratio | None:
    if not isinstance(number, FloatAttr) or not _classify("math.isfinite", number):
        return None
    significand, exponent = number.type.format.exact(number.bits)
    sign = -1 if number.bits & number.type.format.sign_bit else 1
    return sign * significand << max(exponent, 0), 1 << max(-exponent, 0)


def _exactly(name: str, operands: Sequence[Scalar], result: Type) -> FloatAttr | None:
    """By rational arithmetic, if the operands are finite and the result is not zero."""
    match name, [_ratio(operand) for operand in operands]:
        case "arith.addf", [(a, b), (c, d)]:
            top, bottom = a * d + c * b, b * d
        case "arith.subf", [(a, b), (c, d)]:
            top, bottom = a * d - c * b, b * d
        case "arith.mulf", [(a, b), (c, d)]:
            top, bottom = a * c, b * d
        case "arith.divf", [(a, b), (c, d)]:
            top, bottom = a * d, b * c
        case "math.fma", [(a, b), (c, d), (e, f)]:
            top, bottom = a * c * f + e * b * d, b * d * f
        case (("arith.extf" | "arith.truncf"), [(top, bottom)]):
            pass
        case _:
            return None
    if not top or not bottom or not isinstance(result, FloatType):
        return None
    return FloatAttr(result.format.encode_ratio(top * bottom < 0, abs(top), abs(bottom)), result)
