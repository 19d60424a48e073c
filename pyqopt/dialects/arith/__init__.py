"""The arith dialect."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.ir import INTEGER_LIKE, Attr, Op, Operand, Result, field, inferred, like
from pyqopt.syntax.codecs import DialectFlags

OVERFLOW = DialectFlags("arith.overflow", ["nsw", "nuw"])


class Constant(Op, name="arith.constant", traits=[ir.Pure, ir.ConstantLike]):
    """An integer, float or elements attribute as a value."""

    value: Attr[ir.TypedAttr]
    result: Result = inferred(like("value"))
    syntax = "attr-dict $value"

    def result_names(self) -> Sequence[str]:
        value = self.value
        if not isinstance(value, ir.IntegerAttr):
            return ("cst",)
        if value.type is ir.I1:
            return ("true" if value.value else "false",)
        return (f"c{value.value}" if value.type is ir.INDEX else f"c{value.value}_{value.type}",)


class IntegerBinary(Op, traits=[ir.Pure, ir.Elementwise]):
    lhs: Operand = field(type=like("result"))
    rhs: Operand = field(type=like("result"))
    result: Result = inferred(like("lhs"), INTEGER_LIKE)
    syntax = "$lhs `,` $rhs attr-dict `:` type($result)"


class WrappingBinary(IntegerBinary):
    overflow: Attr[frozenset[str]] = field(
        OVERFLOW, key="overflowFlags", default=frozenset(), stored=True
    )
    syntax = "$lhs `,` $rhs (`overflow` `` $overflow^)? attr-dict `:` type($result)"


class AddI(WrappingBinary, name="arith.addi", traits=[ir.Commutative]):
    """Integer addition."""
