"""The ranges of the index dialect's results."""

from pyqopt.analysis.bounds import Bounds, Linear, value_range
from pyqopt.dialects import index
from pyqopt.ir import Value
from pyqopt.semantics.shared.integer_bounds import binary_range, cast_range


@value_range.of(index.Binary)
def range_of_binary(op: index.Binary, value: Value, bounds: Bounds) -> Linear | None:
    return binary_range(op.counterpart, op.lhs, op.rhs, bounds)


@value_range.of(index.Cast)
def range_of_cast(op: index.Cast, value: Value, bounds: Bounds) -> Linear | None:
    if any(getattr(each.type, "signedness", "") for each in (op.input, value)):
        return None
    return cast_range(op.input, value, isinstance(op, index.CastU), bounds)


@value_range.of(index.SizeOf)
def range_of_width(op: index.SizeOf, value: Value, bounds: Bounds) -> Linear:
    return bounds.between(min(index.WIDTHS), max(index.WIDTHS))
