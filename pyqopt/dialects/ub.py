"""The ub dialect: poison and unreachable code."""

from pyqopt import ir
from pyqopt.ir import Attr, Op, Result, field
from pyqopt.syntax import AttrDef


class PoisonAttr(AttrDef, name="ub.poison"):
    """The constant that stands for poison."""


POISON = PoisonAttr()


class Poison(Op, name="ub.poison", traits=[ir.Pure, ir.ConstantLike]):
    """A value on which no result may depend."""

    result: Result
    value: Attr[ir.DialectAttr] = field(default=POISON, stored=True)
    syntax = "attr-dict (`<` $value^ `>`)? `:` type($result)"


class Unreachable(Op, name="ub.unreachable", traits=[ir.Terminator]):
    """Marks a place that control never reaches."""

    syntax = "attr-dict"
