"""Which arith ops can trap."""

from pyqopt.analysis.constants import scalar_or_splat
from pyqopt.analysis.effects import speculatable
from pyqopt.dialects import arith
from pyqopt.ir import DenseAttr, IntegerAttr, Value


def _avoids(divisor: Value, *numbers: int) -> bool:
    """Whether it is a constant, none of whose elements is one of `numbers`."""
    constant = scalar_or_splat(divisor)
    elements = constant.elements() if isinstance(constant, DenseAttr) else [constant]
    return all(isinstance(each, IntegerAttr) and each.value not in numbers for each in elements)


@speculatable.of(arith.DivUI, arith.CeilDivUI, arith.RemUI)
def divisor_is_not_zero(op: arith.IntegerBinary) -> bool:
    return _avoids(op.rhs, 0)


@speculatable.of(arith.DivSI, arith.CeilDivSI, arith.FloorDivSI, arith.RemSI)
def divisor_is_not_zero_or_minus_one(op: arith.IntegerBinary) -> bool:
    """The least integer divided by -1 overflows."""
    return _avoids(op.rhs, 0, -1)
