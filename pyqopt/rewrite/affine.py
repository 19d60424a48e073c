"""Builds index arithmetic as affine ops, composed with the ops that feed it and folded."""

from __future__ import annotations

from collections.abc import Sequence

from pyqopt.analysis.constants import constant_int
from pyqopt.dialects import affine
from pyqopt.ir import (
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineMap,
    AffineSymbol,
    Value,
)
from pyqopt.ir.affine_simplify import ZERO, is_well_formed, simplify_map, summands
from pyqopt.rewrite.rewriter import Rewriter

Mixed = Sequence[Value | int]

Applied = tuple[AffineMap, list[Value]]
"""A map and its operands."""

_LARGEST_COMPOSITION = 200
"""The most expression nodes in a composed map, which could otherwise double with each map."""


def affine_apply(
    rw: Rewriter, expr: AffineExpr, dims: Mixed = (), symbols: Mixed = ()
) -> Value | int:
    """The value of `expr`. An op is inserted only if that is no constant or existing value."""
    map, operands = compose(*bind([expr], dims, symbols))
    known = plain_value(map, operands)
    return rw.add(affine.Apply(map, operands)) if known is None else known


def affine_min(
    rw: Rewriter, exprs: Sequence[AffineExpr], dims: Mixed = (), symbols: Mixed = ()
) -> Value | int:
    """The least of `exprs`; see `affine_apply`."""
    return _extremum(rw, affine.Min, *bind(exprs, dims, symbols))


def affine_max(
    rw: Rewriter, exprs: Sequence[AffineExpr], dims: Mixed = (), symbols: Mixed = ()
) -> Value | int:
    """The greatest of `exprs`; see `affine_apply`."""
    return _extremum(rw, affine.Max, *bind(exprs, dims, symbols))


def _extremum(
    rw: Rewriter, kind: type[affine.Extremum], map: AffineMap, operands: list[Value]
) -> Value | int:
    # Composing each result alone lists the operands in the order in which results need them.
    joined = Inputs()
    results = [
        joined.adopt(*compose(map.with_results([each]), operands))[0] for each in map.results
    ]
    map, operands = normalize(*joined.applied(results))
    constants = [each.value for each in map.results if isinstance(each, AffineConstant)]
    if len(constants) == len(results):
        return min(constants) if kind is affine.Min else max(constants)
    known = plain_value(map, operands)
    return rw.add(kind(map, operands)) if known is None else known


def plain_value(map: AffineMap, operands: Sequence[Value]) -> Value | int | None:
    """What the map gives, if its only result is a constant or one of its inputs."""
    match map.results:
        case [AffineConstant(value)]:
            return value
        case [AffineDim(position)]:
            return operands[position]
        case [AffineSymbol(position)]:
            return operands[map.num_dims + position]
    return None


class Inputs:
    """The growing lists of the dimension and symbol operands of a map in the making."""

    def __init__(self, dims: Sequence[Value] = (), symbols: Sequence[Value] = ()) -> None:
        self.dims, self.symbols = list(dims), list(symbols)

    @classmethod
    def of(cls, map: AffineMap, operands: Sequence[Value]) -> Inputs:
        return cls(operands[: map.num_dims], operands[map.num_dims :])

    def add(self, item: Value | int, as_symbol: bool) -> AffineExpr:
        """A new input for a value; an int stays a constant."""
        if isinstance(item, int):
            return AffineConstant(item)
        values = self.symbols if as_symbol else self.dims
        values.append(item)
        return (AffineSymbol if as_symbol else AffineDim)(len(values) - 1)

    def adopt(self, map: AffineMap, operands: Mixed) -> list[AffineExpr]:
        """The results of another map, over new inputs for its operands."""
        dims = [self.add(item, False) for item in operands[: map.num_dims]]
        symbols = [self.add(item, True) for item in operands[map.num_dims :]]
        return [result.substitute(dims, symbols) for result in map.results]

    def entries(self) -> list[tuple[AffineExpr, Value]]:
        return [
            *((AffineDim(position), value) for position, value in enumerate(self.dims)),
            *((AffineSymbol(position), value) for position, value in enumerate(self.symbols)),
        ]

    def applied(self, results: Sequence[AffineExpr]) -> Applied:
        return AffineMap(len(self.dims), len(self.symbols), results), self.dims + self.symbols


def bind(exprs: Sequence[AffineExpr], dims: Mixed, symbols: Mixed) -> Applied:
    """A map of `exprs` that has the int inputs built in."""
    inputs = Inputs()
    map = AffineMap(len(dims), len(symbols), exprs)
    return inputs.applied(inputs.adopt(map, [*dims, *symbols]))


def normalize(map: AffineMap, operands: Sequence[Value]) -> Applied:
    """Make symbols of the operands that can be, and drop constant, unused and repeated ones."""
    if not operands:
        return map, []
    map, operands = _sort_by_role(map, operands)
    inputs = Inputs()

    def kept(values: Sequence[Value], used: set[int], as_symbol: bool) -> list[AffineExpr]:
        exprs: dict[Value, AffineExpr] = {}
        for position, value in enumerate(values):
            if position in used and value not in exprs:
                constant = constant_int(value)
                exprs[value] = inputs.add(value if constant is None else constant, as_symbol)
        return [exprs.get(value, ZERO) for value in values]

    dims = kept(operands[: map.num_dims], map.used_dims, False)
    symbols = kept(operands[map.num_dims :], map.used_symbols, True)
    return inputs.applied([result.substitute(dims, symbols) for result in map.results])


def _takes_symbol_role(value: Value, has_it: bool) -> bool:
    is_symbol = affine.is_valid_symbol(value)
    if is_symbol is None:
        return has_it
    return is_symbol or (has_it and not affine.is_valid_dim(value))


def _sort_by_role(map: AffineMap, operands: Sequence[Value]) -> Applied:
    """An operand that changes its role goes to the end of its new list."""
    count = map.num_dims
    as_symbol = [_takes_symbol_role(value, old >= count) for old, value in enumerate(operands)]
    moves = [is_symbol != (position >= count) for position, is_symbol in enumerate(as_symbol)]
    if any(moves):
        inputs = Inputs()
        order = sorted(range(len(operands)), key=moves.__getitem__)
        placed = {old: inputs.add(operands[old], as_symbol[old]) for old in order}
        exprs = [placed[old] for old in range(len(operands))]
        results = [result.substitute(exprs[:count], exprs[count:]) for result in map.results]
        if all(is_well_formed(result) for result in results):
            return inputs.applied(results)
    return map, list(operands)


def compose(map: AffineMap, operands: Sequence[Value]) -> Applied:
    """Take in the `affine.apply` ops that feed the map, then normalize and simplify it."""
    inputs, results = Inputs.of(map, operands), list(map.results)
    done: set[AffineExpr] = set()
    while entry := _next_producer(inputs, done):
        input, value = entry
        done.add(input)
        if isinstance(producer := value.owner, affine.Apply):
            if _size(producer.map.results) + _size(results) > _LARGEST_COMPOSITION:
                continue
            (inner,) = inputs.adopt(*normalize(producer.map, producer.operands))
            composed = [result.replace(input, inner) for result in results]
            if inner.is_symbolic or all(is_well_formed(result) for result in composed):
                results = composed
            else:
                done.update(inner.walk())
        elif isinstance(producer, affine.DelinearizeIndex) and value is producer.results[-1]:
            results = _undo_delinearization(producer, inputs, results)
    map, kept = normalize(*inputs.applied(results))
    return simplify_map(map), kept


def _size(exprs: Sequence[AffineExpr]) -> int:
    return sum(1 for expr in exprs for _ in expr.walk())


def _next_producer(inputs: Inputs, done: set[AffineExpr]) -> tuple[AffineExpr, Value] | None:
    for make, values in ((AffineDim, inputs.dims), (AffineSymbol, inputs.symbols)):
        for position, value in enumerate(values):
            is_composable = isinstance(value.owner, affine.Apply | affine.DelinearizeIndex)
            if is_composable and make(position) not in done:
                return make(position), value
    return None


def _undo_delinearization(
    op: affine.DelinearizeIndex, inputs: Inputs, results: list[AffineExpr]
) -> list[AffineExpr]:
    """a * 12 + b * 4 + c -> x, where a, b and c are x delinearized by (3, 4)."""
    named = {value: expr for expr, value in inputs.entries()}
    if op.dynamic_basis or not all(result in named for result in op.results):
        return results
    parts, stride = [], 1
    for result, size in zip(reversed(op.results), (*op.static_basis[::-1], 1), strict=False):
        parts.append(named[result] * stride)
        stride *= size
    whole = inputs.add(op.linear_index, any(part.is_symbolic for part in parts))

    def shorten(expr: AffineExpr) -> AffineExpr:
        if not isinstance(expr, AffineBinary):
            return expr
        rest = summands(expr)
        if not all(part in rest for part in parts):
            return shorten(expr.lhs).combine(expr.kind, shorten(expr.rhs))
        for part in parts:
            rest.remove(part)
        return sum(rest, whole)

    return [shorten(result) for result in results]
