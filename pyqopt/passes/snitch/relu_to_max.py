"""The `quidditch-relu-to-max` pass."""

import math

from pyqopt.analysis.constants import scalar_or_splat
from pyqopt.dialects import arith
from pyqopt.ir import FloatAttr, Op, Value
from pyqopt.rewrite import Pass, PatternSet, Rewriter, apply_patterns

_patterns = PatternSet()


class ReluToMax(Pass, name="quidditch-relu-to-max"):
    """Turn a select of the larger of two floats into `arith.maximumf`.

    Only where the two agree on NaN and signed zeros, as against the constant +0.0, or where the
    comparison's fast-math flags make that moot. The pass also folds and erases dead ops.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        apply_patterns(root, _patterns)


@_patterns.on(arith.Select)
def select_to_max(op: arith.Select, rw: Rewriter) -> None:
    """select(a ugt b, a, b) and select(a ult b, b, a) -> maximumf(a, b)."""
    test = op.condition.owner
    if not isinstance(test, arith.CmpF) or test.predicate not in ("ugt", "ult"):
        return
    preferred, fallback = test.operands if test.predicate == "ugt" else test.operands[::-1]
    if op.true_value is not preferred or op.false_value is not fallback:
        return
    # The select loses a NaN in `fallback`, and gives `fallback` when the two are equal.
    known, other = _number(fallback), _number(preferred)
    keeps_nan = "nnan" in test.fastmath or (known is not None and not math.isnan(known))
    keeps_zeros = (
        "nsz" in test.fastmath
        or (known is not None and not _is_zero(known, sign=-1))
        or (other is not None and not _is_zero(other, sign=1))
    )
    if keeps_nan and keeps_zeros:
        rw.replace(op, arith.MaximumF(test.lhs, test.rhs))


def _number(value: Value) -> float | None:
    constant = scalar_or_splat(value)
    return constant.value if isinstance(constant, FloatAttr) else None


def _is_zero(number: float, sign: int) -> bool:
    return number == 0 and math.copysign(1, number) == sign
