"""`affine.for`, `affine.parallel` and `affine.if`."""

from collections.abc import Sequence
from itertools import groupby

from pyqopt.dialects import affine
from pyqopt.ir import AffineMap, IntegerSet, Value
from pyqopt.rewrite import IN_PLACE, Folded, Rewriter, canonicalize, fold
from pyqopt.rewrite.affine import Applied, compose, normalize
from pyqopt.semantics.affine.canonicalize.induction_vars import InductionVars
from pyqopt.semantics.affine.canonicalize.maps import constant_values


def _simplify_bound(map: AffineMap, operands: Sequence[Value], is_max: bool) -> Applied:
    if operands or len(map.results) > 1:
        map, operands = normalize(*compose(map, operands))
        results = [result for result, _ in groupby(map.results)]
        if operands or constant_values(results):
            results = InductionVars(map, operands).decisive(results, is_max)
        map = map.with_results(results)
    return map, list(operands)


@fold.of(affine.For)
def fold_for(op: affine.For) -> Folded:
    """Simplifies the bounds; a loop that never runs, or only passes values on, gives those."""
    lower = op.lower_bound_map, op.lower_bound_operands
    upper = op.upper_bound_map, op.upper_bound_operands
    new = _simplify_bound(*lower, is_max=True), _simplify_bound(*upper, is_max=False)
    is_changed = new != (lower, upper)
    if is_changed:
        op.lower_bound_map, op.lower_bound_operands = new[0]
        op.upper_bound_map, op.upper_bound_operands = new[1]
    return (op.results and _known_results(op)) or (IN_PLACE if is_changed else None)


def _known_results(op: affine.For) -> Sequence[Value] | None:
    trips, body = op.trip_count, op.body.block
    if trips == 0:
        return op.inits
    if body.first is not body.last or op.induction_var in op.yielded:
        return None
    pairs = zip(op.iter_args, op.yielded, strict=True)
    changed = [new for old, new in pairs if new is not old]
    shuffles = any(value.owner is body for value in changed)
    if changed and (trips is None or (shuffles and trips > 1)):
        return None
    return [op.inits[value.index - 1] if value.owner is body else value for value in op.yielded]


@fold.of(affine.Parallel)
def fold_parallel(op: affine.Parallel) -> Folded:
    """Composes and simplifies the bounds."""
    lower, lower_operands = compose(op.lower_bounds_map, op.lower_bounds_operands)
    upper, upper_operands = compose(op.upper_bounds_map, op.upper_bounds_operands)
    new = lower, upper, lower_operands + upper_operands
    if new == (op.lower_bounds_map, op.upper_bounds_map, op.operands):
        return None
    op.lower_bounds_map, op.upper_bounds_map, op.map_operands = new
    return IN_PLACE


@fold.of(affine.If)
def fold_if(op: affine.If) -> Folded:
    """Composes the condition with the `affine.apply` ops that feed it."""
    old = op.condition
    map, operands = AffineMap(old.num_dims, old.num_symbols, old.constraints), op.operands
    if any(isinstance(operand.owner, affine.Apply) for operand in operands):
        map, operands = compose(map, operands)
    map, operands = normalize(map, operands)
    new = IntegerSet(map.num_dims, map.num_symbols, map.results, old.is_equality)
    if new is old and operands == op.operands:
        return None
    op.condition, op.values = new, operands
    return IN_PLACE


@canonicalize.on(affine.If)
def drop_empty_else(op: affine.If, rw: Rewriter) -> None:
    """if c {a} else {} -> if c {a}."""
    blocks = op.else_region.blocks
    if blocks and blocks[0].first is blocks[0].last and not op.results:
        rw.erase_block(blocks[0])
        rw.modified(op)


@canonicalize.on(affine.If)
def take_known_branch(op: affine.If, rw: Rewriter) -> None:
    """if (0 == 0) {a} else {b} -> a, and if (1 == 0) {a} else {b} -> b."""
    condition = op.condition
    values = constant_values(condition.constraints)
    if condition.is_equality == (True,) and values in ([0], [1]):
        taken = op.then_region if values == [0] else op.else_region
        rw.replace(op, rw.inline_body(taken.block, op) if taken.blocks else [])
