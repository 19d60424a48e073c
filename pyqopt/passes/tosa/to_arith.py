"""The `tosa-to-arith` pass."""

from pyqopt import ir
from pyqopt.dialects import arith, tosa
from pyqopt.ir import Op, Type, Value
from pyqopt.passes.tosa.patterns import require
from pyqopt.passes.tosa.scalars import convert, number, width
from pyqopt.rewrite import Pass, Rewriter, option


class TosaToArith(Pass, name="tosa-to-arith"):
    """Lower `tosa.const`, and on request `tosa.apply_scale`, to the arith dialect."""

    include_apply_rescale: bool = option(default=False, help="Lower tosa.apply_scale too.")
    use_32_bit: bool = option(default=False, help="Use no i64 to scale a value of 32 bits.")

    def run(self, root: Op, rw: Rewriter) -> None:
        for op in [op for op in root.walk() if op.dialect == "tosa"]:
            if isinstance(op, tosa.Const):
                require(op, op.value.type is op.output.type, "its values are of another type")
                rw.replace(op, arith.Constant(op.value))
            elif isinstance(op, tosa.ApplyScale) and self.include_apply_rescale:
                require(op, op.rounding_mode != "INEXACT_ROUND", "INEXACT_ROUND has no one result")
                type = op.output.type
                if isinstance(type, ir.AnyTensorType):
                    is_static = isinstance(type, ir.TensorType) and type.is_static
                    require(op, is_static, "its shape must be static")
                rw.before(op)
                is_narrow = self.use_32_bit and max(map(width, op.operand_types)) <= 32
                scaled = _scale_in_halves(op, rw) if is_narrow else _scale(op, rw)
                rw.replace(op, convert(rw, scaled, op.output.type))


def _integers(op: tosa.ApplyScale, bits: int) -> Type:
    return ir.with_element_type(op.output.type, ir.IntegerType(bits))


def _scale(op: tosa.ApplyScale, rw: Rewriter) -> Value:
    """(value * multiplier + half) >> shift, in 64 bits."""
    i32, i64 = _integers(op, 32), _integers(op, 64)
    zero, one, short = number(rw, 0, op.value.type), number(rw, 1, i64), number(rw, 31, i32)
    shift = convert(rw, op.shift, i32, unsigned=True)
    product = rw.add(arith.MulI(convert(rw, op.value, i64), convert(rw, op.multiplier, i64)))
    wide_shift = convert(rw, shift, i64, unsigned=True)
    half = rw.add(arith.ShRUI(rw.add(arith.ShLI(one, wide_shift)), one))
    total = rw.add(arith.AddI(product, half))
    if op.rounding_mode == "DOUBLE_ROUND":
        up, down = number(rw, 2**30, i64), number(rw, -(2**30), i64)
        nudge = rw.add(arith.Select(rw.add(arith.CmpI("sge", op.value, zero)), up, down))
        nudged = rw.add(arith.AddI(nudge, total))
        total = rw.add(arith.Select(rw.add(arith.CmpI("sgt", shift, short)), nudged, total))
    return rw.add(arith.ShRSI(total, wide_shift))


def _scale_in_halves(op: tosa.ApplyScale, rw: Rewriter) -> Value:
    """The same, on the two 32-bit halves of the product.

    Each shift that may be too long is poison only where a select discards it.
    """
    i32 = _integers(op, 32)
    value, multiplier = convert(rw, op.value, i32), convert(rw, op.multiplier, i32)
    shift = convert(rw, op.shift, i32, unsigned=True)
    zero, one, two, thirty, bits = (number(rw, each, i32) for each in (0, 1, 2, 30, 32))
    low, high = rw.insert(arith.MulSIExtended(value, multiplier)).results

    def add(a: Value, b: Value) -> Value:
        return rw.add(arith.AddI(a, b))

    def select(condition: Value, a: Value, b: Value) -> Value:
        return rw.add(arith.Select(condition, a, b))

    def half_of_step(amount: Value) -> Value:
        return rw.add(arith.ShLI(one, rw.add(arith.SubI(amount, one))))

    drops_low, rounds_high = (rw.add(arith.CmpI(each, shift, bits)) for each in ("sge", "sgt"))
    left, right = rw.add(arith.SubI(bits, shift)), rw.add(arith.SubI(shift, bits))
    left, right = select(drops_low, zero, left), select(drops_low, right, zero)
    if op.rounding_mode == "DOUBLE_ROUND":
        minus_one = number(rw, -1, i32)
        sign = select(rw.add(arith.CmpI("sge", value, zero)), one, minus_one)
        sign = select(drops_low, sign, zero)
        carry = rw.add(arith.ShRSI(add(rw.add(arith.ShRUI(low, thirty)), sign), two))
        low, high = add(low, rw.add(arith.ShLI(sign, thirty))), add(high, carry)
    rounded = add(low, select(rounds_high, zero, half_of_step(shift)))
    high = add(high, convert(rw, rw.add(arith.CmpI("ugt", low, rounded)), i32, unsigned=True))
    high = add(high, select(rounds_high, half_of_step(right), zero))
    high = rw.add(arith.ShRSI(rw.add(arith.ShLI(high, left)), right))
    return add(select(drops_low, zero, rw.add(arith.ShRUI(rounded, shift))), high)
