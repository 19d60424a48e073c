"""Brings affine expressions to the normal form that mlir-opt prints: a sum of scaled terms.

Divisors are taken to be positive, as the affine dialect demands.
"""

from __future__ import annotations

import math
from collections.abc import Iterable

from pyqopt.ir.affine import AffineBinary, AffineConstant, AffineDim, AffineExpr, AffineSymbol
from pyqopt.ir.affine_map import AffineMap

ZERO, ONE = AffineConstant(0), AffineConstant(1)

Terms = dict[AffineExpr, int]
"""A sum, as the nonzero coefficient of each term. That of `ONE` is the constant."""

_simplified: dict[AffineExpr, AffineExpr] = {}


def simplify_map(map: AffineMap) -> AffineMap:
    return map.with_results([simplify_expr(result) for result in map.results])


def simplify_expr(expr: AffineExpr) -> AffineExpr:
    """An expression of equal value in which like terms are collected and in order."""
    known = _simplified.get(expr)
    if known is None:
        known = _simplified[expr] = _simplify(expr)
    return known


def _simplify(expr: AffineExpr) -> AffineExpr:
    if not is_pure_affine(expr):
        expr = _cancel_symbols(expr)
    flattener = Flattener()
    terms = flattener.flatten(expr)
    if terms is None:
        return expr
    plain = flattener.rebuild(terms)
    if plain is expr or is_pure_affine(expr):
        return plain
    return _sum(terms, _semi_affine_order(flattener.ordered(terms)))


def is_pure_affine(expr: AffineExpr) -> bool:
    """Whether it multiplies and divides only by constants."""
    return all(
        each.kind == "+" or isinstance(each.rhs, AffineConstant)
        for each in expr.walk()
        if isinstance(each, AffineBinary)
    )


def is_well_formed(expr: AffineExpr) -> bool:
    """Whether it can be written down: no dimension divides, and none multiplies another."""
    return all(
        each.kind == "+" or each.rhs.is_symbolic or (each.kind == "*" and each.lhs.is_symbolic)
        for each in expr.walk()
        if isinstance(each, AffineBinary)
    )


def summands(expr: AffineExpr) -> list[AffineExpr]:
    if isinstance(expr, AffineBinary) and expr.kind == "+":
        return summands(expr.lhs) + summands(expr.rhs)
    return [expr]


def add_terms(terms: Terms, other: Terms, factor: int = 1) -> Terms:
    """`terms + other * factor`."""
    total = terms.copy()
    for term, coefficient in other.items():
        total[term] = total.get(term, 0) + coefficient * factor
    return {term: coefficient for term, coefficient in total.items() if coefficient}


class Flattener:
    """Turns expressions into sums of dimensions, symbols and the `compounds` that it meets.

    A compound is a quotient, or a product or remainder whose right side is not constant.
    """

    def __init__(self) -> None:
        self.compounds: dict[AffineExpr, int] = {}

    def flatten(self, expr: AffineExpr) -> Terms | None:
        """None if it divides by a constant below 1, or a coefficient needs over 64 bits."""
        if isinstance(expr, AffineConstant):
            return {ONE: expr.value} if expr.value else {}
        if not isinstance(expr, AffineBinary):
            return {expr: 1}
        lhs, rhs = self.flatten(expr.lhs), self.flatten(expr.rhs)
        if lhs is None or rhs is None:
            return None
        if expr.kind == "+":
            terms = add_terms(lhs, rhs)
        elif not isinstance(expr.rhs, AffineConstant):
            terms = self._compound(self.rebuild(lhs).combine(expr.kind, self.rebuild(rhs)))
        elif expr.kind == "*":
            terms = add_terms({}, lhs, expr.rhs.value)
        elif expr.rhs.value < 1:
            return None
        elif expr.kind == "mod":
            terms = add_terms(lhs, self._quotient("floordiv", lhs, expr.rhs.value), -expr.rhs.value)
        else:
            terms = self._quotient(expr.kind, lhs, expr.rhs.value)
        return terms if all(-(2**63) <= each < 2**63 for each in terms.values()) else None

    def _quotient(self, kind: str, dividend: Terms, divisor: int) -> Terms:
        common = math.gcd(divisor, *dividend.values())
        reduced = {term: coefficient // common for term, coefficient in dividend.items()}
        if common == divisor:
            return reduced
        return self._compound(
            self.rebuild(reduced).combine(kind, AffineConstant(divisor // common))
        )

    def _compound(self, expr: AffineExpr) -> Terms:
        if not isinstance(expr, AffineBinary):
            return self.flatten(expr) or {}
        self.compounds.setdefault(expr, len(self.compounds))
        return {expr: 1}

    def ordered(self, terms: Terms) -> list[AffineExpr]:
        """Dimensions, symbols, compounds as they were met, and the constant."""

        def place(term: AffineExpr) -> tuple[int, int]:
            if isinstance(term, AffineDim | AffineSymbol):
                return isinstance(term, AffineSymbol), term.position
            return (3, 0) if term is ONE else (2, self.compounds[term])

        return sorted(terms, key=place)

    def rebuild(self, terms: Terms) -> AffineExpr:
        return _sum(terms, self.ordered(terms))


def _sum(terms: Terms, order: Iterable[AffineExpr]) -> AffineExpr:
    total: AffineExpr = ZERO
    for term in order:
        total += term * terms[term]
    return total


def _semi_affine_order(ordered: list[AffineExpr]) -> list[AffineExpr]:
    """Group the small terms by the position of their first input: d0 + d0 * s0 + s0 + d1 + s1."""

    def place(entry: tuple[int, AffineExpr]) -> tuple[float, int, int]:
        number, term = entry
        match term:
            case AffineDim(position):
                return position, 0, 0
            case AffineBinary(_, AffineDim(position), AffineConstant()):
                return position, 1, -number
            case AffineBinary(_, AffineDim(position), AffineSymbol(second)):
                return position, 2, second
            case AffineSymbol(position) | AffineBinary(
                _, AffineSymbol(position), AffineSymbol() | AffineConstant()
            ):
                return position, 3, number
        return math.inf, 0, number

    return [term for _, term in sorted(enumerate(ordered), key=place)]


def _cancel_symbols(expr: AffineExpr) -> AffineExpr:
    """(a * s) floordiv s -> a, (a * s) mod s -> 0, and (a - a mod b) mod b -> 0."""
    if not isinstance(expr, AffineBinary):
        return expr
    lhs, rhs = _cancel_symbols(expr.lhs), _cancel_symbols(expr.rhs)
    if expr.kind == "mod" and _is_rounded_down(lhs, rhs):
        return ZERO
    if expr.kind not in "+*" and isinstance(rhs, AffineSymbol):
        quotient = _divide_by_symbol(lhs, rhs, expr.kind)
        if quotient is not None:
            return ZERO if expr.kind == "mod" else quotient
    return lhs.combine(expr.kind, rhs)


def _is_rounded_down(expr: AffineExpr, step: AffineExpr) -> bool:
    """Whether it is `a - a mod step`."""
    for part in summands(expr):
        match part:
            case AffineBinary("*", AffineBinary("mod", a, modulus) as rest, AffineConstant(-1)):
                if modulus is step and simplify_expr(expr + rest - a) is ZERO:
                    return True
    return False


def _divide_by_symbol(
    expr: AffineExpr, symbol: AffineSymbol, rounding: str = "mod"
) -> AffineExpr | None:
    """The exact quotient. Divisions that round alike commute, so `rounding` may let one pass."""
    if not isinstance(expr, AffineBinary):
        return ONE if expr is symbol else ZERO if expr is ZERO else None
    if expr.kind in ("floordiv", "ceildiv"):
        inner = _divide_by_symbol(expr.lhs, symbol, rounding) if expr.kind == rounding else None
        return inner and inner.combine(rounding, expr.rhs)
    lhs, rhs = _divide_by_symbol(expr.lhs, symbol), _divide_by_symbol(expr.rhs, symbol)
    if expr.kind == "*":
        return lhs * expr.rhs if lhs else rhs and expr.lhs * rhs
    if expr.kind == "+" and (lhs or rhs):
        # Beside an exact multiple, one summand may still be rounded.
        lhs = lhs or _divide_by_symbol(expr.lhs, symbol, rounding)
        rhs = rhs or _divide_by_symbol(expr.rhs, symbol, rounding)
    return lhs and rhs and lhs.combine(expr.kind, rhs)
