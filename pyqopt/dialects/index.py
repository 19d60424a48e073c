"""The index dialect: arithmetic on `index`, whose width the target chooses."""

from collections.abc import Sequence
from typing import ClassVar

from pyqopt import ir
from pyqopt.ir import Attr, IndexType, IntegerAttr, Op, Operand, Result, field, inferred
from pyqopt.ir.asm_printer import AsmPrinter
from pyqopt.syntax import DialectEnum, Parser
from pyqopt.syntax.codecs import BOOL, INDEX_INT, IntCodec

WIDTHS = (64, 32)
"""The widths that `index` may have. A rewrite must be right at both."""

PREDICATE = DialectEnum(
    "index.cmp_predicate", "eq ne slt sle sgt sge ult ule ugt uge".split(), syntax="$value"
)

_INTEGER_OR_INDEX = ir.Constraint(
    "integer or index", lambda type: isinstance(type, ir.IntegerType | IndexType)
)


class _Untyped(IntCodec):
    """An integer attribute that is written without its type, and stays an attribute."""

    def __init__(self, number: IntCodec) -> None:
        super().__init__(number.type)
        self._number = number

    def encode(self, value: IntegerAttr) -> IntegerAttr:  # type: ignore[override]
        return value

    def decode(self, attribute: IntegerAttr) -> IntegerAttr:
        return attribute

    def parse(self, p: Parser) -> IntegerAttr:
        if self.type is ir.I1:
            return ir.TRUE if self._number.parse(p) else ir.FALSE
        start, sign = p.pos, -1 if p.accept("-") else 1
        if p.kind != "INTEGER":
            raise p.expected("integer value")
        p.pos += 1
        number = sign * p.integer_at(p.pos - 1, is_data=True)
        if not -(2**63) <= number < 2**63:
            raise p.error("integer constant out of range for attribute", start)
        return IntegerAttr(number, self.type)

    def print(self, value: IntegerAttr, out: AsmPrinter) -> str:
        return self._number.print(value.value, out)


class Constant(Op, name="index.constant", traits=[ir.Pure, ir.ConstantLike]):
    """A constant. A target with a narrower `index` takes its low bits."""

    value: Attr[IntegerAttr] = field(_Untyped(INDEX_INT))
    result: Result[IndexType] = inferred(ir.INDEX)
    syntax = "attr-dict $value"

    def result_names(self) -> Sequence[str]:
        value = self.properties.get("value")
        return (f"idx{value.value}",) if isinstance(value, IntegerAttr) else ()


class BoolConstant(Op, name="index.bool.constant", traits=[ir.Pure, ir.ConstantLike]):
    """`true` or `false`, as a folded comparison gives."""

    value: Attr[IntegerAttr] = field(_Untyped(BOOL))
    result: Result = inferred(ir.I1)
    syntax = "attr-dict $value"

    def result_names(self) -> Sequence[str]:
        return ("true" if self.properties.get("value") is ir.TRUE else "false",)


class SizeOf(Op, name="index.sizeof", traits=[ir.Pure]):
    """The width of `index` on the target, in bits."""

    result: Result[IndexType] = inferred(ir.INDEX)
    syntax = "attr-dict"


class Cmp(Op, name="index.cmp", traits=[ir.Pure]):
    """Compares two indices."""

    predicate: Attr[str] = field(PREDICATE, key="pred")
    lhs: Operand[IndexType]
    rhs: Operand[IndexType]
    result: Result = inferred(ir.I1)
    syntax = "$predicate `(` $lhs `,` $rhs `)` attr-dict"


class Cast(Op, traits=[ir.Pure]):
    """The base of the casts between `index` and an integer type. A narrower result is truncated."""

    input: Operand = field(_INTEGER_OR_INDEX)
    output: Result = field(_INTEGER_OR_INDEX)
    syntax = "$input attr-dict `:` type($input) `to` type($output)"
    counterpart: ClassVar[str]
    """The arith op that computes the same."""

    def verify(self) -> None:
        source, target = self.input.type, self.output.type
        if (source is ir.INDEX) == (target is ir.INDEX):
            raise self.error(
                f"operand type '{source}' and result type '{target}' are cast incompatible"
            )


class CastS(Cast, name="index.casts"):
    """Casts to or from `index`, widening with the sign."""

    counterpart = "arith.index_cast"


class CastU(Cast, name="index.castu"):
    """Casts to or from `index`, widening with zeros."""

    counterpart = "arith.index_castui"


class Binary(Op, traits=[ir.Pure]):
    lhs: Operand[IndexType]
    rhs: Operand[IndexType]
    result: Result[IndexType] = inferred(ir.INDEX)
    syntax = "$lhs `,` $rhs attr-dict"
    counterpart: ClassVar[str]
    """The arith op that computes the same."""


class Division(Binary):
    """Undefined for a divisor of zero."""


class SignedDivision(Division):
    """Also undefined where the quotient overflows."""


class Shift(Binary):
    """Poison unless the amount is less than the width."""


class Add(Binary, name="index.add", traits=[ir.Commutative]):
    """Addition, which wraps around."""

    counterpart = "arith.addi"


class Sub(Binary, name="index.sub"):
    """Subtraction, which wraps around."""

    counterpart = "arith.subi"


class Mul(Binary, name="index.mul", traits=[ir.Commutative]):
    """Multiplication, which wraps around."""

    counterpart = "arith.muli"


class DivS(SignedDivision, name="index.divs"):
    """Signed division, rounding towards zero."""

    counterpart = "arith.divsi"


class DivU(Division, name="index.divu"):
    """Unsigned division."""

    counterpart = "arith.divui"


class CeilDivS(SignedDivision, name="index.ceildivs"):
    """Signed division, rounding up."""

    counterpart = "arith.ceildivsi"


class CeilDivU(Division, name="index.ceildivu"):
    """Unsigned division, rounding up."""

    counterpart = "arith.ceildivui"


class FloorDivS(SignedDivision, name="index.floordivs"):
    """Signed division, rounding down."""

    counterpart = "arith.floordivsi"


class RemS(SignedDivision, name="index.rems"):
    """Signed remainder, with the sign of the dividend."""

    counterpart = "arith.remsi"


class RemU(Division, name="index.remu"):
    """Unsigned remainder."""

    counterpart = "arith.remui"


class MaxS(Binary, name="index.maxs", traits=[ir.Commutative]):
    """Signed maximum."""

    counterpart = "arith.maxsi"


class MaxU(Binary, name="index.maxu", traits=[ir.Commutative]):
    """Unsigned maximum."""

    counterpart = "arith.maxui"


class MinS(Binary, name="index.mins", traits=[ir.Commutative]):
    """Signed minimum."""

    counterpart = "arith.minsi"


class MinU(Binary, name="index.minu", traits=[ir.Commutative]):
    """Unsigned minimum."""

    counterpart = "arith.minui"


class Shl(Shift, name="index.shl"):
    """Shift left."""

    counterpart = "arith.shli"


class ShrS(Shift, name="index.shrs"):
    """Arithmetic shift right."""

    counterpart = "arith.shrsi"


class ShrU(Shift, name="index.shru"):
    """Logical shift right."""

    counterpart = "arith.shrui"


class And(Binary, name="index.and", traits=[ir.Commutative]):
    """Bitwise and."""

    counterpart = "arith.andi"


class Or(Binary, name="index.or", traits=[ir.Commutative]):
    """Bitwise or."""

    counterpart = "arith.ori"


class XOr(Binary, name="index.xor", traits=[ir.Commutative]):
    """Bitwise exclusive or."""

    counterpart = "arith.xori"
