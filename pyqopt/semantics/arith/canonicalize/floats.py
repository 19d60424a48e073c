"""Folds and patterns of floating-point arithmetic."""

import math

from pyqopt.analysis.constants import scalar_or_splat
from pyqopt.dialects import arith
from pyqopt.ir import FloatAttr, Value
from pyqopt.rewrite import Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.shared.scalar_constants import computed

_RIGHT_IDENTITIES: dict[type, float] = {
    arith.AddF: -0.0,
    arith.SubF: 0.0,
    arith.MulF: 1.0,
    arith.DivF: 1.0,
    arith.MaximumF: -math.inf,
    arith.MinimumF: math.inf,
    arith.MaxNumF: math.nan,
    arith.MinNumF: math.nan,
}


def _holds(value: Value, number: float) -> bool:
    """Whether it is that constant: any NaN will do for NaN, but the sign of a zero counts."""
    constant = scalar_or_splat(value)
    if not isinstance(constant, FloatAttr):
        return False
    if math.isnan(number):
        return math.isnan(constant.value)
    return constant.value == number and constant is FloatAttr.of(number, constant.type)


@fold.of(arith.FloatBinary)
def fold_binary(op: arith.FloatBinary) -> Folded:
    """x + -0 -> x, and so for each op's identity; max(x, x) -> x; x * 0 -> 0 with nnan and nsz."""
    identity = _RIGHT_IDENTITIES.get(type(op))
    if identity is not None and _holds(op.rhs, identity):
        return op.lhs
    if op.lhs is op.rhs and identity is not None and not math.isfinite(identity):
        return op.lhs
    if isinstance(op, arith.MulF) and (_holds(op.rhs, 0.0) or _holds(op.rhs, -0.0)):
        if op.fastmath >= {"nnan", "nsz"}:
            return op.rhs
    return computed(op)


@fold.of(arith.NegF)
def fold_negf(op: arith.NegF) -> Folded:
    """-(-x) -> x."""
    inner = op.operand.owner
    return inner.operand if isinstance(inner, arith.NegF) else computed(op)


@canonicalize.on(arith.MulF, arith.DivF)
def cancel_negations(op: arith.FloatBinary, rw: Rewriter) -> None:
    """-x * -y -> x * y, and likewise for division."""
    match op.lhs.owner, op.rhs.owner:
        case arith.NegF(operand=x), arith.NegF(operand=y):
            rw.replace(op, type(op)(x, y, op.fastmath))
