"""Which index ops can trap."""

from pyqopt.analysis.constants import constant_int
from pyqopt.analysis.effects import speculatable
from pyqopt.arithmetic import integers
from pyqopt.dialects import index


@speculatable.of(index.Division)
def divisor_is_safe(op: index.Division) -> bool:
    """At neither width is it zero, or the -1 by which the least integer overflows."""
    divisor = constant_int(op.rhs)
    unsafe = (0, -1) if isinstance(op, index.SignedDivision) else (0,)
    return divisor is not None and all(
        integers.signed(divisor, width) not in unsafe for width in index.WIDTHS
    )
