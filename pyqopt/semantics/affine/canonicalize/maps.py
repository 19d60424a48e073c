"""`affine.apply`, `affine.min` and `affine.max`."""

from collections.abc import Sequence

from pyqopt.analysis.constants import constant_int
from pyqopt.dialects import affine, ub
from pyqopt.ir import (
    INDEX,
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineMap,
    AffineSymbol,
    IntegerAttr,
    Value,
)
from pyqopt.ir.affine_simplify import ONE, Flattener
from pyqopt.rewrite import IN_PLACE, Folded, Rewriter, canonicalize, fold
from pyqopt.rewrite.affine import Applied, Inputs, compose, normalize, plain_value
from pyqopt.semantics.affine.canonicalize.induction_vars import InductionVars


def with_constants(map: AffineMap, operands: Sequence[Value]) -> Sequence[AffineExpr]:
    """The map's results with the values of its constant operands put in."""
    known = [constant_int(operand) for operand in operands]
    if known.count(None) == len(known):
        return map.results
    inputs = [
        input if value is None else AffineConstant(value)
        for input, value in zip(map.inputs, known, strict=True)
    ]
    return [each.substitute(inputs[: map.num_dims], inputs[map.num_dims :]) for each in map.results]


def constant_values(exprs: Sequence[AffineExpr]) -> list[int] | None:
    values = [expr.value for expr in exprs if isinstance(expr, AffineConstant)]
    return values if len(values) == len(exprs) else None


def simplified(map: AffineMap, operands: Sequence[Value]) -> Applied:
    map, operands = normalize(*compose(map, operands))
    induction_vars = InductionVars(map, operands)
    return map.with_results([induction_vars.simplify(result) for result in map.results]), operands


def _is_undefined(expr: AffineExpr) -> bool:
    match expr:
        case AffineBinary(
            "floordiv" | "ceildiv" | "mod" as kind, AffineConstant(), AffineConstant(by)
        ):
            return by == 0 or (kind == "mod" and by < 0)
    return False


@fold.of(affine.Apply)
def fold_apply(op: affine.Apply) -> Folded:
    """A bare input or a constant; a division of constants that is undefined gives poison."""
    if isinstance(input := plain_value(op.map, op.operands), Value):
        return input
    (result,) = with_constants(op.map, op.operands)
    if isinstance(result, AffineConstant):
        return IntegerAttr(result.value, INDEX)
    return ub.POISON if any(map(_is_undefined, result.walk())) else None


@fold.of(affine.Extremum)
def fold_extremum(op: affine.Extremum) -> Folded:
    """min(x) -> x and min(2, 3) -> 2; otherwise the results that are constant say so."""
    map = op.map
    results = with_constants(map, op.operands)
    if values := constant_values(results):
        return IntegerAttr(min(values) if isinstance(op, affine.Min) else max(values), INDEX)
    if isinstance(input := plain_value(map, op.operands), Value):
        return input
    pairs = zip(map.results, results, strict=True)
    op.map = map.with_results(new if isinstance(new, AffineConstant) else old for old, new in pairs)
    return None if op.map is map else IN_PLACE


def _remap(op: affine.MapOp, rw: Rewriter, map: AffineMap, operands: list[Value]) -> None:
    if map is not op.map or operands != op.operands:
        rw.replace(op, type(op)(map, operands))


@canonicalize.on(affine.Extremum)
def apply_single_result(op: affine.Extremum, rw: Rewriter) -> None:
    """min(e) -> apply(e)."""
    if len(op.map.results) == 1:
        rw.replace(op, affine.Apply(*normalize(op.map, op.operands)))


@canonicalize.on(affine.Extremum)
def drop_repeated_results(op: affine.Extremum, rw: Rewriter) -> None:
    """min(a, b, a) -> min(a, b)."""
    _remap(op, rw, op.map.with_results(dict.fromkeys(op.map.results)), op.operands)


@canonicalize.on(affine.Extremum)
def merge_nested(op: affine.Extremum, rw: Rewriter) -> None:
    """min(min(a, b), c) -> min(c, a, b)."""
    map, inputs = op.map, Inputs.of(op.map, op.operands)
    own: list[AffineExpr] = []
    merged: list[AffineExpr] = []
    for result in map.results:
        is_input = isinstance(result, AffineDim | AffineSymbol)
        inner = result.evaluate(inputs.dims, inputs.symbols).owner if is_input else None
        if isinstance(inner, type(op)) and inner is not op:
            merged += inputs.adopt(inner.map, inner.operands)
        else:
            own.append(result)
    if merged:
        _remap(op, rw, *inputs.applied(own + merged))


@canonicalize.on(affine.MapOp)
def compose_map(op: affine.MapOp, rw: Rewriter) -> None:
    """f(apply(g, x)) -> (f of g)(x), simplified."""
    _remap(op, rw, *simplified(op.map, op.operands))


@canonicalize.on(affine.Extremum)
def sort_results(op: affine.Extremum, rw: Rewriter) -> None:
    """min(d0, 4, s0) -> min(4, s0, d0): linear results are ordered by their coefficients."""
    map, flattener = op.map, Flattener()
    sums = [terms for each in map.results if (terms := flattener.flatten(each)) is not None]
    if flattener.compounds or len(sums) != len(map.results):
        return
    columns = [*map.inputs, ONE]
    ordered = sorted(sums, key=lambda terms: [terms.get(column, 0) for column in columns])
    if ordered != sums:
        _remap(op, rw, map.with_results(flattener.rebuild(terms) for terms in ordered), op.operands)
