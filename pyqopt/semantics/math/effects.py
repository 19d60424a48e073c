"""Which math ops can trap."""

from pyqopt.analysis.constants import scalar_or_splat
from pyqopt.analysis.effects import speculatable
from pyqopt.dialects import math
from pyqopt.ir import IntegerAttr


@speculatable.of(math.IPowI)
def avoids_negative_power_of_zero(op: math.IPowI) -> bool:
    base, power = scalar_or_splat(op.lhs), scalar_or_splat(op.rhs)
    if isinstance(base, IntegerAttr) and base.value != 0:
        return True
    return isinstance(power, IntegerAttr) and power.value >= 0
