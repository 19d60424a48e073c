"""Integer sums and products, and the bases of all integer ops on two operands."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.dialects.arith.flags import OVERFLOW_SYNTAX, Flags, overflow_field
from pyqopt.ir import INTEGER_LIKE, Attr, Op, Operand, Result, field, inferred, like


class IntegerBinary(Op, traits=[ir.Pure, ir.Elementwise]):
    lhs: Operand = field(INTEGER_LIKE, type=like("result"))
    rhs: Operand = field(INTEGER_LIKE, type=like("result"))
    result: Result = inferred(like("lhs"))
    syntax = "$lhs `,` $rhs attr-dict `:` type($result)"


class WrappingBinary(IntegerBinary):
    """Wraps around; with `nsw` or `nuw`, a signed or unsigned overflow gives poison."""

    overflow_flags: Attr[Flags] = overflow_field()
    syntax = f"$lhs `,` $rhs {OVERFLOW_SYNTAX} `:` type($result)"


class AddI(WrappingBinary, name="arith.addi", traits=[ir.Commutative]):
    """Integer addition."""


class SubI(WrappingBinary, name="arith.subi"):
    """Integer subtraction."""


class MulI(WrappingBinary, name="arith.muli", traits=[ir.Commutative]):
    """Integer multiplication."""

    def result_names(self) -> Sequence[str]:
        """`%c4_vscale`, for the length of a scalable dimension."""
        lhs, rhs = (operand.op for operand in self.operands)
        for scale, factor in ((lhs, rhs), (rhs, lhs)):
            if scale and scale.name == "vector.vscale" and factor and factor.has(ir.ConstantLike):
                if isinstance(number := factor.properties.get("value"), ir.IntegerAttr):
                    return (f"c{number.value}_vscale",)
        return ()
