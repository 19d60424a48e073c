"""The `arith-expand` pass."""

import math

from pyqopt import ir
from pyqopt.analysis.constants import scalar_or_splat
from pyqopt.analysis.cyclic_values import refuse_cyclic_values
from pyqopt.dialects import arith
from pyqopt.dialects.arith.floats import FloatBinary
from pyqopt.dialects.arith.sums import IntegerBinary
from pyqopt.ir import Op, Value
from pyqopt.passes.lower.affine_inputs import ops_feeding_affine_maps
from pyqopt.passes.lower.elementwise import as_bits, cast, float_type, shaped_like, splat
from pyqopt.passes.lower.small_floats import E8M0, expand_bf16, expand_e2m1, expand_e8m0
from pyqopt.rewrite import Listener, Pass, PatternSet, Rewriter, option
from pyqopt.rewrite.folding import try_fold
from pyqopt.rewrite.legality import failed_to_legalize

divisions = PatternSet()
"""The rounding divisions, which `convert-arith-to-llvm` expands too."""
_patterns = PatternSet() + divisions


class _Worklist(Listener):
    def __init__(self, ops: list[Op]) -> None:
        self.ops = ops

    def inserted(self, op: Op) -> None:
        self.ops.append(op)


class ArithExpand(Pass, name="arith-expand"):
    """Rewrite rounding divisions, minima, maxima and scaling casts as simpler arith ops.

    `maximumf` and `minimumf` keep -0.0 below 0.0, unless they are marked `nsz`.
    """

    include_bf16: bool = option(default=False, help="Also expand casts between bf16 and f32.")
    include_f8e8m0: bool = option(default=False, help="Also expand casts of f8E8M0FNU.")
    include_f4e2m1: bool = option(default=False, help="Also expand casts of f4E2M1FN.")

    is_by_function = True

    def run(self, root: Op, rw: Rewriter) -> None:
        refuse_cyclic_values(root)
        casts = PatternSet()
        for is_included, pattern in (
            (self.include_bf16, expand_bf16),
            (self.include_f8e8m0, expand_e8m0),
            (self.include_f4e2m1, expand_e2m1),
        ):
            if is_included:
                casts.on(arith.ExtF, arith.TruncF)(pattern)
        needed = ops_feeding_affine_maps(root)
        worklist = _Worklist([op for op in root.walk() if op not in needed])
        rw = Rewriter([*rw.listeners, worklist])
        for op in worklist.ops:
            for expand in _patterns.matching(op) or casts.matching(op):
                if op.parent is not None:
                    rw.before(op)
                    if folded := try_fold(op):
                        rw.replace(op, rw.materialize(folded, op.result_types))
                    else:
                        expand(op, rw)


# Divisions.


@divisions.on(arith.CeilDivUI)
def _expand_ceildivui(op: arith.CeilDivUI, rw: Rewriter) -> None:
    """a == 0 ? 0 : (a - 1) / b + 1."""
    zero = splat(rw, 0, op.lhs)
    is_zero = rw.add(arith.CmpI("eq", op.lhs, zero))
    one = splat(rw, 1, op.lhs)
    below = rw.add(arith.DivUI(rw.add(arith.SubI(op.lhs, one)), op.rhs))
    rw.replace(op, arith.Select(is_zero, zero, rw.add(arith.AddI(below, one))))


def _truncated(op: IntegerBinary, rw: Rewriter) -> tuple[Value, Value]:
    """The quotient rounded towards zero, and whether it had to be rounded."""
    quotient = rw.add(arith.DivSI(op.lhs, op.rhs))
    return quotient, rw.add(arith.CmpI("ne", op.lhs, rw.add(arith.MulI(quotient, op.rhs))))


def _compare_signs(predicate: str, op: Op, zero: Value, rw: Rewriter) -> Value:
    signs = [rw.add(arith.CmpI("slt", operand, zero)) for operand in op.operands]
    return rw.add(arith.CmpI(predicate, *signs))


@divisions.on(arith.CeilDivSI)
def _expand_ceildivsi(op: arith.CeilDivSI, rw: Rewriter) -> None:
    """One more than a / b, if that is inexact and the signs agree."""
    zero, one = splat(rw, 0, op.lhs), splat(rw, 1, op.lhs)
    quotient, is_inexact = _truncated(op, rw)
    is_low = rw.add(arith.AndI(is_inexact, _compare_signs("eq", op, zero, rw)))
    rw.replace(op, arith.Select(is_low, rw.add(arith.AddI(quotient, one)), quotient))


@divisions.on(arith.FloorDivSI)
def _expand_floordivsi(op: arith.FloorDivSI, rw: Rewriter) -> None:
    """One less than a / b, if that is inexact and the signs differ."""
    quotient, is_inexact = _truncated(op, rw)
    is_high = rw.add(arith.AndI(is_inexact, _compare_signs("ne", op, splat(rw, 0, op.lhs), rw)))
    less = rw.add(arith.AddI(quotient, splat(rw, -1, op.lhs)))
    rw.replace(op, arith.Select(is_high, less, quotient))


# Minima and maxima.

_LHS_WINS: dict[type[Op], str] = {
    arith.MaxSI: "sgt",
    arith.MaxUI: "ugt",
    arith.MinSI: "slt",
    arith.MinUI: "ult",
    arith.MaximumF: "ugt",
    arith.MinimumF: "ult",
    arith.MaxNumF: "ugt",
    arith.MinNumF: "ult",
}


@_patterns.on(arith.MaxSI, arith.MaxUI, arith.MinSI, arith.MinUI)
def _expand_integer_extremum(op: IntegerBinary, rw: Rewriter) -> None:
    lhs_wins = rw.add(arith.CmpI(_LHS_WINS[type(op)], op.lhs, op.rhs))
    rw.replace(op, arith.Select(lhs_wins, op.lhs, op.rhs))


@_patterns.on(arith.MaximumF, arith.MinimumF, arith.MaxNumF, arith.MinNumF)
def _expand_float_extremum(op: FloatBinary, rw: Rewriter) -> None:
    """The comparison picks `lhs` if either is NaN, and `rhs` if they are equal."""
    lhs, rhs = op.operands
    winner = rw.add(arith.Select(rw.add(arith.CmpF(_LHS_WINS[type(op)], lhs, rhs)), lhs, rhs))
    spreads_nan = isinstance(op, arith.MaximumF | arith.MinimumF)
    if spreads_nan and _may_pick_wrong_zero(op):
        # Equal numbers differ at most in the sign bit.
        merge = arith.AndI if isinstance(op, arith.MaximumF) else arith.OrI
        merged = rw.add(merge(as_bits(rw, lhs), as_bits(rw, rhs)))
        tie = cast(rw, arith.Bitcast, merged, float_type(lhs))
        winner = rw.add(arith.Select(rw.add(arith.CmpF("oeq", lhs, rhs)), tie, winner))
    tested = rhs if spreads_nan else lhs
    rw.replace(op, arith.Select(rw.add(arith.CmpF("uno", tested, tested)), rhs, winner))


def _may_pick_wrong_zero(op: FloatBinary) -> bool:
    if "nsz" in op.fastmath:
        return False
    known, losing_sign = scalar_or_splat(op.rhs), -1 if isinstance(op, arith.MaximumF) else 1
    if not isinstance(known, ir.FloatAttr):
        return True
    return known.value == 0 and math.copysign(1, known.value) == losing_sign


# Scaling casts.


def _scale(op: arith.ScalingExtF | arith.ScalingTruncF, like: Value, rw: Rewriter) -> Value:
    """The power of two in the scale's exponent, with the element type of `like`."""
    scale = op.scale
    if float_type(scale).width >= 16:
        scale = rw.add(arith.TruncF(scale, shaped_like(scale, E8M0), op.fastmath))
    if float_type(scale) is not E8M0:
        raise failed_to_legalize(op, "its scale must be f8E8M0FNU, or have at least 16 bits")
    if float_type(like).width <= E8M0.width:
        raise failed_to_legalize(op, f"its scale cannot be widened to '{float_type(like)}'")
    return rw.add(arith.ExtF(scale, like.type, op.fastmath))


@_patterns.on(arith.ScalingExtF)
def _expand_scaling_extf(op: arith.ScalingExtF, rw: Rewriter) -> None:
    scale = _scale(op, op.result, rw)
    wide = rw.add(arith.ExtF(op.source, op.result.type, op.fastmath))
    rw.replace(op, arith.MulF(wide, scale, op.fastmath or frozenset()))


@_patterns.on(arith.ScalingTruncF)
def _expand_scaling_truncf(op: arith.ScalingTruncF, rw: Rewriter) -> None:
    scaled = rw.add(arith.DivF(op.source, _scale(op, op.source, rw), op.fastmath or frozenset()))
    rw.replace(op, arith.TruncF(scaled, op.result.type, op.fastmath, op.roundingmode))
