"""Turns extents into ops."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce

from pyqopt.dialects import affine, arith
from pyqopt.ir import INDEX, AffineDim, AffineMap, IntegerAttr, TypedAttr, Value, op_class
from pyqopt.passes.specialize.extents import Extent, Factor
from pyqopt.rewrite import Rewriter


class IndexCode:
    """Builds each extent and constant once, so the insertion point may only move forwards."""

    def __init__(self, rw: Rewriter, read_variable: Callable[[str], Value]) -> None:
        self.rw = rw
        self._read_variable = read_variable
        self._built: dict[Extent | TypedAttr, Value] = {}

    def constant(self, attribute: TypedAttr) -> Value:
        if attribute not in self._built:
            self._built[attribute] = self.rw.constant(attribute)
        return self._built[attribute]

    def value(self, item: Extent | int) -> Value:
        extent = Extent.of(item)
        if (number := extent.constant) is not None:
            return self.constant(IntegerAttr(number, INDEX))
        if extent not in self._built:
            self._built[extent] = self._build(extent)
        return self._built[extent]

    def _build(self, extent: Extent) -> Value:
        parts = [Extent([term]) for term in extent.terms.items()]
        if len(parts) > 1:
            return reduce(lambda a, b: self.rw.add(arith.AddI(a, b)), map(self.value, parts))
        ((factors, coefficient),) = extent.terms.items()
        if len(factors) == coefficient == 1:
            return self._build_factor(factors[0])
        parts = [*map(Extent.of, factors), *([Extent.of(coefficient)] if coefficient != 1 else [])]
        return reduce(lambda a, b: self.rw.add(arith.MulI(a, b)), map(self.value, parts))

    def _build_factor(self, factor: Factor) -> Value:
        if isinstance(factor, str):
            return self._read_variable(factor)
        lhs = self.value(factor.lhs)
        if factor.function == "floordiv":
            quotient = AffineDim(0) // factor.rhs.evaluate({})
            return self.rw.add(affine.Apply(AffineMap(1, 0, [quotient]), [lhs]))
        kind = op_class(f"arith.{factor.function}")
        return self.rw.add(kind.create([lhs, self.value(factor.rhs)], [INDEX]))


def all_of(rw: Rewriter, conditions: Iterable[Value]) -> Value:
    """The conjunction of one condition or more."""
    return reduce(lambda a, b: rw.add(arith.AndI(a, b)), conditions)
