"""What arith and math ops compute on scalars, exactly and without numpy.

Constant folding and the interpreter share these definitions. They are keyed by op name.
`integers` and `floats` work on Python numbers, and `compute` on attributes.
"""

from pyqopt.arithmetic.integers import UndefinedBehavior
from pyqopt.arithmetic.scalars import Scalar, compute

__all__ = ["Scalar", "UndefinedBehavior", "compute"]
