"""The math dialect."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.dialects.arith import FloatBinary, FloatUnary, IntegerBinary
from pyqopt.dialects.arith.flags import FASTMATH_SYNTAX, Flags, fastmath_field
from pyqopt.ir import FLOAT_LIKE, Attr, Op, Operand, Result, field, inferred, like


class IntegerUnary(Op, traits=[ir.Pure, ir.Elementwise]):
    operand: Operand = field(ir.INTEGER_LIKE, type=like("result"))
    result: Result = inferred(like("operand"))
    syntax = "$operand attr-dict `:` type($result)"


class FloatClassification(Op, traits=[ir.Pure, ir.Elementwise]):
    operand: Operand = field(FLOAT_LIKE)
    result: Result = inferred(ir.bool_like("operand"))
    fastmath: Attr[Flags] = fastmath_field()
    syntax = "$operand attr-dict `:` type($operand)"


class AbsI(IntegerUnary, name="math.absi"):
    """Integer absolute value."""


class CountLeadingZeros(IntegerUnary, name="math.ctlz"):
    """Counts the leading zero bits."""


class CountTrailingZeros(IntegerUnary, name="math.cttz"):
    """Counts the trailing zero bits."""


class CtPop(IntegerUnary, name="math.ctpop"):
    """Counts the set bits."""


class IPowI(IntegerBinary, name="math.ipowi"):
    """A signed integer to a signed power."""


class IsFinite(FloatClassification, name="math.isfinite"):
    """Whether a float is neither infinite nor NaN."""


class IsInf(FloatClassification, name="math.isinf"):
    """Whether a float is infinite."""


class IsNaN(FloatClassification, name="math.isnan"):
    """Whether a float is NaN."""


class IsNormal(FloatClassification, name="math.isnormal"):
    """Whether a float is finite, not zero and not subnormal."""


class AbsF(FloatUnary, name="math.absf"):
    """Floating-point absolute value."""


class Acos(FloatUnary, name="math.acos"):
    """Arc cosine."""


class Acosh(FloatUnary, name="math.acosh"):
    """Inverse hyperbolic cosine."""


class Asin(FloatUnary, name="math.asin"):
    """Arc sine."""


class Asinh(FloatUnary, name="math.asinh"):
    """Inverse hyperbolic sine."""


class Atan(FloatUnary, name="math.atan"):
    """Arc tangent."""


class Atanh(FloatUnary, name="math.atanh"):
    """Inverse hyperbolic tangent."""


class Cbrt(FloatUnary, name="math.cbrt"):
    """Cube root."""


class Ceil(FloatUnary, name="math.ceil"):
    """Rounds up."""


class Cos(FloatUnary, name="math.cos"):
    """Cosine."""


class Cosh(FloatUnary, name="math.cosh"):
    """Hyperbolic cosine."""


class Erf(FloatUnary, name="math.erf"):
    """The error function."""


class Erfc(FloatUnary, name="math.erfc"):
    """The complementary error function."""


class Exp(FloatUnary, name="math.exp"):
    """e to a power."""


class Exp2(FloatUnary, name="math.exp2"):
    """2 to a power."""


class ExpM1(FloatUnary, name="math.expm1"):
    """e to a power, less 1."""


class Floor(FloatUnary, name="math.floor"):
    """Rounds down."""


class Log(FloatUnary, name="math.log"):
    """Natural logarithm."""


class Log10(FloatUnary, name="math.log10"):
    """Logarithm to base 10."""


class Log1p(FloatUnary, name="math.log1p"):
    """Natural logarithm of 1 plus the operand."""


class Log2(FloatUnary, name="math.log2"):
    """Logarithm to base 2."""


class Round(FloatUnary, name="math.round"):
    """Rounds to the nearest integer, halves away from zero."""


class RoundEven(FloatUnary, name="math.roundeven"):
    """Rounds to the nearest integer, halves to even."""


class Rsqrt(FloatUnary, name="math.rsqrt"):
    """Reciprocal of the square root."""


class Sin(FloatUnary, name="math.sin"):
    """Sine."""


class Sinh(FloatUnary, name="math.sinh"):
    """Hyperbolic sine."""


class Sqrt(FloatUnary, name="math.sqrt"):
    """Square root."""


class Tan(FloatUnary, name="math.tan"):
    """Tangent."""


class Tanh(FloatUnary, name="math.tanh"):
    """Hyperbolic tangent."""


class Trunc(FloatUnary, name="math.trunc"):
    """Rounds towards zero."""


class Atan2(FloatBinary, name="math.atan2"):
    """The angle of the point (rhs, lhs)."""


class CopySign(FloatBinary, name="math.copysign"):
    """The magnitude of one float with the sign of another."""


class PowF(FloatBinary, name="math.powf"):
    """A float to a float power."""


class FPowI(Op, name="math.fpowi", traits=[ir.Pure, ir.Elementwise, ir.VerifiedBySignature]):
    """A float to a signed integer power."""

    lhs: Operand = field(FLOAT_LIKE)
    rhs: Operand = field(ir.INTEGER_LIKE)
    result: Result = inferred(like("lhs"))
    fastmath: Attr[Flags] = fastmath_field()
    syntax = f"$lhs `,` $rhs {FASTMATH_SYNTAX} `:` type($lhs) `,` type($rhs)"

    def verify(self) -> None:
        if len({isinstance(type, ir.ContainerType) for type in self.operand_types}) > 1:
            raise self.error("requires the same shape for all operands and results")


class Fma(Op, name="math.fma", traits=[ir.Pure, ir.Elementwise]):
    """a * b + c, rounded once."""

    a: Operand = field(FLOAT_LIKE)
    b: Operand = field(type=like("a"))
    c: Operand = field(type=like("a"))
    result: Result = inferred(like("a"))
    fastmath: Attr[Flags] = fastmath_field()
    syntax = f"$a `,` $b `,` $c {FASTMATH_SYNTAX} `:` type($a)"


class ClampF(Op, name="math.clampf", traits=[ir.Pure, ir.Elementwise]):
    """The nearest number within two bounds."""

    value: Operand = field(FLOAT_LIKE)
    min: Operand = field(type=like("value"))
    max: Operand = field(type=like("value"))
    result: Result = inferred(like("value"))
    fastmath: Attr[Flags] = fastmath_field()
    syntax = f"$value `to` ` ` `[` $min `,` $max `]` {FASTMATH_SYNTAX} `:` type($value)"


class Sincos(Op, name="math.sincos", traits=[ir.Pure, ir.Elementwise]):
    """Sine and cosine together."""

    operand: Operand = field(FLOAT_LIKE)
    sin: Result = inferred(like("operand"))
    cos: Result = inferred(like("operand"))
    fastmath: Attr[Flags] = fastmath_field()
    syntax = f"$operand {FASTMATH_SYNTAX} `:` type($operand)"

    def result_names(self) -> Sequence[str]:
        return "sin", "cos"


_IN_LIBM: list[type[Op]] = [*FloatUnary.__subclasses__(), Atan2, CopySign, Fma]
LIBM_NAMES: dict[type[Op], str] = {
    **{kind: kind.name.removeprefix("math.") for kind in _IN_LIBM if kind.dialect == "math"},
    AbsF: "fabs",
    PowF: "pow",
}
"""The C function for each op on f64; the one for f32 has an `f` more."""
