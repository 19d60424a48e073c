"""The ranges of the arith dialect's integers. A result that may wrap around is unknown."""

from pyqopt.analysis.bounds import Bounds, Linear, value_range
from pyqopt.dialects import arith
from pyqopt.dialects.arith.sums import IntegerBinary, WrappingBinary
from pyqopt.ir import Value
from pyqopt.semantics.shared.integer_bounds import binary_range, cast_range


@value_range.of(IntegerBinary)
def range_of_binary(op: IntegerBinary, value: Value, bounds: Bounds) -> Linear | None:
    cannot_wrap = isinstance(op, WrappingBinary) and "nsw" in op.overflow_flags
    return binary_range(op.name, op.lhs, op.rhs, bounds, cannot_wrap)


@value_range.of(arith.IndexCast, arith.ExtSI, arith.TruncI, arith.IndexCastUI, arith.ExtUI)
def range_of_cast(op: arith.Cast, value: Value, bounds: Bounds) -> Linear | None:
    return cast_range(op.source, value, isinstance(op, arith.IndexCastUI | arith.ExtUI), bounds)


@value_range.of(arith.Select)
def select_range(op: arith.Select, value: Value, bounds: Bounds) -> Linear:
    return bounds.one_of([bounds.of(op.true_value), bounds.of(op.false_value)])
