"""Integer shifts, quotients, bit operations and extremes, and arithmetic with two results."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.dialects.arith.sums import IntegerBinary, WrappingBinary
from pyqopt.ir import INTEGER_LIKE, Attr, Op, Operand, Result, bool_like, field, inferred, like
from pyqopt.syntax.codecs import FLAG


class ExactBinary(IntegerBinary):
    """With `exact`, a result that had to be rounded is poison."""

    is_exact: Attr[bool] = field(FLAG, key="isExact", default=False)
    syntax = "$lhs `,` $rhs (`exact` $is_exact^)? attr-dict `:` type($result)"


class ShLI(WrappingBinary, name="arith.shli"):
    """Shift left."""


class ShRUI(ExactBinary, name="arith.shrui"):
    """Logical shift right."""


class ShRSI(ExactBinary, name="arith.shrsi"):
    """Arithmetic shift right."""


class DivUI(ExactBinary, name="arith.divui"):
    """Unsigned division."""


class DivSI(ExactBinary, name="arith.divsi"):
    """Signed division, rounding towards zero."""


class CeilDivUI(IntegerBinary, name="arith.ceildivui"):
    """Unsigned division, rounding up."""


class CeilDivSI(IntegerBinary, name="arith.ceildivsi"):
    """Signed division, rounding up."""


class FloorDivSI(IntegerBinary, name="arith.floordivsi"):
    """Signed division, rounding down."""


class RemUI(IntegerBinary, name="arith.remui"):
    """Unsigned remainder."""


class RemSI(IntegerBinary, name="arith.remsi"):
    """Signed remainder, with the sign of the dividend."""


class AndI(IntegerBinary, name="arith.andi", traits=[ir.Commutative]):
    """Bitwise and."""


class OrI(IntegerBinary, name="arith.ori", traits=[ir.Commutative]):
    """Bitwise or."""


class XOrI(IntegerBinary, name="arith.xori", traits=[ir.Commutative]):
    """Bitwise exclusive or."""


class MaxSI(IntegerBinary, name="arith.maxsi", traits=[ir.Commutative]):
    """Signed maximum."""


class MaxUI(IntegerBinary, name="arith.maxui", traits=[ir.Commutative]):
    """Unsigned maximum."""


class MinSI(IntegerBinary, name="arith.minsi", traits=[ir.Commutative]):
    """Signed minimum."""


class MinUI(IntegerBinary, name="arith.minui", traits=[ir.Commutative]):
    """Unsigned minimum."""


class AddUIExtended(
    Op, name="arith.addui_extended", traits=[ir.Pure, ir.Elementwise, ir.Commutative]
):
    """Unsigned addition with its carry."""

    lhs: Operand = field(INTEGER_LIKE, type=like("sum"))
    rhs: Operand = field(INTEGER_LIKE, type=like("sum"))
    sum: Result = inferred(like("lhs"))
    overflow: Result = inferred(bool_like("lhs"))
    syntax = "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)"

    def result_names(self) -> Sequence[str]:
        return "sum", "overflow"


class MulExtended(Op, traits=[ir.Pure, ir.Elementwise, ir.Commutative]):
    lhs: Operand = field(INTEGER_LIKE)
    rhs: Operand = field(type=like("lhs"))
    low: Result = inferred(like("lhs"))
    high: Result = inferred(like("lhs"))
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"

    def result_names(self) -> Sequence[str]:
        return "low", "high"


class MulSIExtended(MulExtended, name="arith.mulsi_extended"):
    """Both halves of a signed product."""


class MulUIExtended(MulExtended, name="arith.mului_extended"):
    """Both halves of an unsigned product."""
