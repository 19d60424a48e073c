"""The math dialect in other versions."""

from pyqopt.dialects import math
from pyqopt.dialects.arith.flags import FASTMATH_SYNTAX
from pyqopt.ir import Operand, field, like, op_class
from pyqopt.versions.arith import ROUNDING_SYNTAX, NewerFloatOp, rounded_after_22
from pyqopt.versions.changes import lacking_in_19, renamed, syntax_in_iree


class _RoundedFma(NewerFloatOp):
    second: Operand = field(type=like("first"), kw_only=True)
    third: Operand = field(type=like("first"), kw_only=True)
    syntax = f"$first `,` $second `,` $third {ROUNDING_SYNTAX} `:` type($first)"


renamed({"math.abs": math.AbsF})
rounded_after_22(_RoundedFma, "math.fma")
lacking_in_19(*[f"math.{n}" for n in "clampf erfc isfinite isinf isnan isnormal sincos".split()])

for _name in "isfinite", "isinf", "isnan", "isnormal":
    _op_class = op_class(f"math.{_name}")
    syntax_in_iree(_op_class, str(_op_class.syntax).replace("attr-dict", FASTMATH_SYNTAX))
