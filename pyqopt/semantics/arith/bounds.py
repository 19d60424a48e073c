"""The ranges of the arith dialect's integers. A result that may wrap around is unknown."""

from pyqopt.analysis.bounds import Bounds, Linear, value_range
from pyqopt.analysis.bounds.values import signed_limits
from pyqopt.analysis.constants import constant_int
from pyqopt.dialects import arith
from pyqopt.dialects.arith.integers import IntegerBinary, WrappingBinary
from pyqopt.ir import Op, Value


def _shift_factor(op: IntegerBinary) -> Linear | None:
    amount = constant_int(op.rhs)
    is_defined = amount is not None and 0 <= amount < signed_limits(op.rhs.type).stop.bit_length()
    return Linear(1 << (amount or 0)) if is_defined else None


@value_range.of(arith.AddI, arith.SubI, arith.MulI, arith.ShLI)
def wrapping_range(op: WrappingBinary, value: Value, bounds: Bounds) -> Linear | None:
    lhs, rhs = (
        bounds.of(op.lhs),
        _shift_factor(op) if isinstance(op, arith.ShLI) else bounds.of(op.rhs),
    )
    if rhs is None:
        return None
    if isinstance(op, arith.AddI | arith.SubI):
        exact = lhs + rhs if isinstance(op, arith.AddI) else lhs - rhs
    else:
        exact = bounds.product(lhs, rhs)
    cannot_wrap = "nsw" in op.overflow_flags or bounds.fits(exact, signed_limits(value.type))
    return exact if cannot_wrap else None


@value_range.of(arith.MinSI, arith.MaxSI, arith.MinUI, arith.MaxUI)
def extremum_range(op: IntegerBinary, value: Value, bounds: Bounds) -> Linear:
    both = [bounds.of(op.lhs), bounds.of(op.rhs)]
    natural = [each for each in both if bounds.is_at_most(0, each)]
    if isinstance(op, arith.MinSI | arith.MaxSI) or len(natural) == 2:
        is_min = isinstance(op, arith.MinSI | arith.MinUI)
        return bounds.minimum(both) if is_min else bounds.maximum(both)
    if natural and isinstance(op, arith.MinUI):
        return bounds.between(0, natural[0])
    return bounds.one_of(both)


@value_range.of(
    arith.DivSI,
    arith.DivUI,
    arith.FloorDivSI,
    arith.CeilDivSI,
    arith.CeilDivUI,
    arith.ShRSI,
    arith.ShRUI,
)
def quotient_range(op: IntegerBinary, value: Value, bounds: Bounds) -> Linear | None:
    lhs = bounds.of(op.lhs)
    rhs = _shift_factor(op) if isinstance(op, arith.ShRSI | arith.ShRUI) else bounds.of(op.rhs)
    if rhs is None or not bounds.is_less(0, rhs):
        return None
    takes_negatives = isinstance(op, arith.FloorDivSI | arith.CeilDivSI | arith.ShRSI)
    if takes_negatives or bounds.is_at_most(0, lhs):
        rounds_up = isinstance(op, arith.CeilDivSI | arith.CeilDivUI)
        return bounds.ceil_quotient(lhs, rhs) if rounds_up else bounds.quotient(lhs, rhs)
    if isinstance(op, arith.DivSI):
        return bounds.between(bounds.quotient(lhs, rhs), bounds.ceil_quotient(lhs, rhs))
    return None


@value_range.of(arith.RemSI, arith.RemUI)
def remainder_range(op: IntegerBinary, value: Value, bounds: Bounds) -> Linear | None:
    lhs, rhs = bounds.of(op.lhs), bounds.of(op.rhs)
    if not bounds.is_less(0, rhs):
        return None
    if bounds.is_at_most(0, lhs):
        return bounds.remainder(lhs, rhs)
    return bounds.between(0 if isinstance(op, arith.RemUI) else 1 - rhs, rhs - 1)


@value_range.of(arith.AndI)
def mask_range(op: arith.AndI, value: Value, bounds: Bounds) -> Linear | None:
    masks = [each for each in map(bounds.of, op.operands) if bounds.is_at_most(0, each)]
    return bounds.within([0], masks) if masks else None


@value_range.of(arith.IndexCast, arith.ExtSI, arith.TruncI, arith.IndexCastUI, arith.ExtUI)
def cast_range(op: Op, value: Value, bounds: Bounds) -> Linear | None:
    source = bounds.of(op.operands[0])
    old, new = signed_limits(op.operands[0].type), signed_limits(value.type)
    if new.stop < old.stop:
        return source if bounds.fits(source, new) else None
    fills_with_zeros = isinstance(op, arith.IndexCastUI | arith.ExtUI) and new.stop > old.stop
    if fills_with_zeros and not bounds.is_at_most(0, source):
        return bounds.within([0], limits=range(2 * old.stop))
    return source


@value_range.of(arith.Select)
def select_range(op: arith.Select, value: Value, bounds: Bounds) -> Linear:
    return bounds.one_of([bounds.of(op.true_value), bounds.of(op.false_value)])
