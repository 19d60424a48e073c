"""The ranges that IREE's util dialect promises."""

from pyqopt.analysis.bounds import Bounds, Linear, value_range
from pyqopt.analysis.bounds.values import signed_limits
from pyqopt.dialects import util
from pyqopt.ir import Value


@value_range.of(util.AssumeInt)
def assumed_range(op: util.AssumeInt, value: Value, bounds: Bounds) -> Linear:
    source = bounds.of(op.operands[value.index])
    least, most = op.unsigned_range(value.index)
    # The promise is unsigned, so it says nothing here if it lets the sign bit be set.
    if most is None or most not in signed_limits(value.type):
        return source
    return bounds.within([source, least or 0], [source, most])
