"""Floating-point arithmetic."""

from pyqopt import ir
from pyqopt.dialects.arith.flags import FASTMATH_SYNTAX, Flags, fastmath_field
from pyqopt.ir import FLOAT_LIKE, Attr, Op, Operand, Result, field, inferred, like


class FloatUnary(Op, traits=[ir.Pure, ir.Elementwise]):
    operand: Operand = field(FLOAT_LIKE, type=like("result"))
    result: Result = inferred(like("operand"))
    fastmath: Attr[Flags] = fastmath_field()
    syntax = f"$operand {FASTMATH_SYNTAX} `:` type($result)"


class FloatBinary(Op, traits=[ir.Pure, ir.Elementwise]):
    lhs: Operand = field(FLOAT_LIKE, type=like("result"))
    rhs: Operand = field(FLOAT_LIKE, type=like("result"))
    result: Result = inferred(like("lhs"))
    fastmath: Attr[Flags] = fastmath_field()
    syntax = f"$lhs `,` $rhs {FASTMATH_SYNTAX} `:` type($result)"


class NegF(FloatUnary, name="arith.negf"):
    """Floating-point negation."""


class AddF(FloatBinary, name="arith.addf", traits=[ir.Commutative]):
    """Floating-point addition."""


class SubF(FloatBinary, name="arith.subf"):
    """Floating-point subtraction."""


class MulF(FloatBinary, name="arith.mulf", traits=[ir.Commutative]):
    """Floating-point multiplication."""


class DivF(FloatBinary, name="arith.divf"):
    """Floating-point division."""


class RemF(FloatBinary, name="arith.remf"):
    """Floating-point remainder, with the sign of the dividend."""


class MaximumF(FloatBinary, name="arith.maximumf", traits=[ir.Commutative]):
    """The greater number; NaN if either is."""


class MinimumF(FloatBinary, name="arith.minimumf", traits=[ir.Commutative]):
    """The lesser number; NaN if either is."""


class MaxNumF(FloatBinary, name="arith.maxnumf", traits=[ir.Commutative]):
    """The greater number; a NaN is ignored."""


class MinNumF(FloatBinary, name="arith.minnumf", traits=[ir.Commutative]):
    """The lesser number; a NaN is ignored."""
