"""Simplifies maps with what the constant bounds and steps of `affine.for` say of their operands.

The bounds analysis proves more, but canonicalization has to be cheap and to stop where mlir-opt's
does.
"""

import math
from collections.abc import Sequence

from pyqopt.dialects import affine
from pyqopt.ir import AffineBinary, AffineConstant, AffineDim, AffineExpr, AffineMap, Value
from pyqopt.ir.affine_simplify import ONE, ZERO, Flattener

Interval = tuple[float, float]
"""Inclusive; each end is an int or an infinity."""

_ANYTHING: Interval = (-math.inf, math.inf)


def _loop_of(value: Value) -> affine.For | None:
    loop = value.block.parent_op if value.op is None and not value.index else None
    return loop if isinstance(loop, affine.For) else None


def _constant(map: AffineMap, otherwise: float) -> float:
    match map.results:
        case [AffineConstant(value)]:
            return value
    return otherwise


def _induction_var_interval(loop: affine.For | None) -> Interval:
    if loop is None:
        return _ANYTHING
    first = _constant(loop.lower_bound_map, -math.inf)
    last = _constant(loop.upper_bound_map, math.inf) - 1
    if last < first:
        return _ANYTHING
    return first, last if math.isinf(last - first) else last - (last - first) % loop.step


class InductionVars:
    """The operands of one map, seen as induction variables where they are."""

    def __init__(self, map: AffineMap, operands: Sequence[Value]) -> None:
        self._loops = [_loop_of(operand) for operand in operands]
        self._symbol_loops = self._loops[map.num_dims :]

    def interval(self, expr: AffineExpr) -> Interval:
        match expr:
            case AffineBinary("floordiv" | "ceildiv" as kind, lhs, AffineConstant(by)) if by > 0:
                sign = 1 if kind == "floordiv" else -1
                low, high = (
                    end if math.isinf(end) else end * sign // by * sign
                    for end in self.interval(lhs)
                )
                return low, high
            case AffineBinary("mod", lhs, AffineConstant(by)) if by > 0:
                low, high = self.interval(lhs)
                stays_in_period = math.isfinite(high - low) and low // by == high // by
                return (low % by, high % by) if stays_in_period else (0, by - 1)
        flattener = Flattener()
        terms = flattener.flatten(expr)
        if terms is None or flattener.compounds:
            return _ANYTHING
        low = high = terms.pop(ONE, 0)
        for term, coefficient in terms.items():
            loop = term.evaluate(self._loops, self._symbol_loops)
            least, most = sorted(end * coefficient for end in _induction_var_interval(loop))
            low, high = low + least, high + most
        return low, high

    def divisor(self, expr: AffineExpr) -> int:
        loop = self._loops[expr.position] if isinstance(expr, AffineDim) else None
        if loop is None:
            return expr.known_divisor
        return math.gcd(loop.step, *(start.known_divisor for start in loop.lower_bound_map.results))

    def simplify(self, expr: AffineExpr) -> AffineExpr:
        """Drop the divisions and remainders that these operands make needless."""
        if not isinstance(expr, AffineBinary):
            return expr
        rebuilt = self.simplify(expr.lhs).combine(expr.kind, self.simplify(expr.rhs))
        match rebuilt:
            case AffineBinary("mod", lhs, AffineConstant(by)) if by > 0:
                return self._remainder(lhs, by) or rebuilt
            case AffineBinary("floordiv" | "ceildiv" as kind, lhs, AffineConstant(by)) if by > 0:
                low, high = self.interval(rebuilt)
                if low == high:
                    return AffineConstant(int(low))
                parts = self._split(lhs)
                if parts and kind == "floordiv" and by % self.divisor(parts[0]) == 0:
                    return parts[0] // by
        return rebuilt

    def _remainder(self, dividend: AffineExpr, by: int) -> AffineExpr | None:
        low, high = self.interval(dividend)
        if low >= 0 and high < by:
            return dividend
        if parts := self._split(dividend):
            return parts[1] % by if self.divisor(parts[0]) % by == 0 else None
        return ZERO if self.divisor(dividend) % by == 0 else None

    def _split(self, expr: AffineExpr) -> tuple[AffineExpr, AffineExpr] | None:
        """A sum as a multiple of some k, and an induction variable or constant in [0, k)."""
        if isinstance(expr, AffineBinary) and expr.kind == "+":
            for coarse, fine in ((expr.lhs, expr.rhs), (expr.rhs, expr.lhs)):
                if isinstance(fine, AffineConstant | AffineDim):
                    low, high = self.interval(fine)
                    if low >= 0 and high < self.divisor(coarse):
                        return coarse, fine
        return None

    def decisive(self, exprs: Sequence[AffineExpr], is_max: bool) -> list[AffineExpr]:
        """Those that can matter to the least, or greatest, of `exprs`."""
        intervals = [self.interval(expr) for expr in exprs]
        ranks = [(-high, -low) if is_max else (low, high) for low, high in intervals]
        # The one whose worst case is best stays, and rules out all that cannot beat that case.
        leader = min(range(len(exprs)), key=lambda index: ranks[index][::-1])
        return [
            AffineConstant(int(low)) if low == high else exprs[index]
            for index, (low, high) in enumerate(intervals)
            if index == leader or ranks[index][0] < ranks[leader][1]
        ]
