"""The ranges of the affine dialect's values."""

from collections.abc import Sequence

from pyqopt.analysis.bounds import Bounds, Linear, dim_range, value_range
from pyqopt.dialects import affine
from pyqopt.ir import Value


@value_range.of(affine.MapOp)
def map_range(op: affine.MapOp, value: Value, bounds: Bounds) -> Linear:
    results = bounds.results(op.map, op.operands)
    return bounds.maximum(results) if isinstance(op, affine.Max) else bounds.minimum(results)


@value_range.of(affine.For)
def for_range(op: affine.For, value: Value, bounds: Bounds) -> Linear | None:
    if value is not op.induction_var:
        return for_carried(op, value, None, bounds)
    starts = bounds.results(op.lower_bound_map, op.lower_bound_operands)
    stops = bounds.results(op.upper_bound_map, op.upper_bound_operands)
    return bounds.stepping(bounds.maximum(starts), bounds.minimum(stops), Linear(op.step))


@dim_range.of(affine.For)
def for_carried(op: affine.For, value: Value, dim: int | None, bounds: Bounds) -> Linear | None:
    index = value.index - (value.op is None)
    return bounds.carried(op.inits[index], op.iter_args[index], op.yielded[index], dim)


@value_range.of(affine.Parallel)
def parallel_range(op: affine.Parallel, value: Value, bounds: Bounds) -> Linear | None:
    if value.op is not None or op.steps[value.index] < 1:
        return None
    starts = bounds.results(op.lower_bound_maps[value.index], op.lower_bounds_operands)
    stops = bounds.results(op.upper_bound_maps[value.index], op.upper_bounds_operands)
    step = Linear(op.steps[value.index])
    return bounds.stepping(bounds.maximum(starts), bounds.minimum(stops), step)


def _product(sizes: Sequence[Value | int | None], bounds: Bounds) -> Linear:
    total = Linear(1)
    for size in sizes:
        total = bounds.product(total, bounds.of(size or 1))
    return total


@value_range.of(affine.DelinearizeIndex)
def delinearize_range(op: affine.DelinearizeIndex, value: Value, bounds: Bounds) -> Linear:
    size, *inner = op.padded_basis[value.index :]
    quotient = bounds.quotient(bounds.of(op.linear_index), _product(inner, bounds))
    if value.index == 0 or size is None:
        return quotient
    return bounds.remainder(quotient, bounds.of(size))


@value_range.of(affine.LinearizeIndex)
def linearize_range(op: affine.LinearizeIndex, value: Value, bounds: Bounds) -> Linear:
    total = Linear(0)
    for index, size in zip(op.multi_index, op.padded_basis, strict=True):
        total = bounds.product(total, bounds.of(size or 1)) + bounds.of(index)
    if op.disjoint and op.has_outer_bound:
        return bounds.within([total, 0], [total, _product(op.padded_basis, bounds) - 1])
    return total
