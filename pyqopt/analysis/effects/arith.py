"""Which arith ops can trap."""

from pyqopt.analysis.constants import scalar_or_splat
from pyqopt.analysis.effects import speculatable
from pyqopt.dialects import arith
from pyqopt.ir import IntegerAttr


@speculatable.of(arith.DivUI, arith.CeilDivUI, arith.RemUI)
def divisor_is_not_zero(op: arith.IntegerBinary) -> bool:
    divisor = scalar_or_splat(op.rhs)
    return isinstance(divisor, IntegerAttr) and divisor.value != 0


@speculatable.of(arith.DivSI, arith.CeilDivSI, arith.FloorDivSI, arith.RemSI)
def divisor_is_not_zero_or_minus_one(op: arith.IntegerBinary) -> bool:
    """The least integer divided by -1 overflows."""
    divisor = scalar_or_splat(op.rhs)
    return isinstance(divisor, IntegerAttr) and divisor.value not in (0, -1)
