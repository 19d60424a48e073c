"""Affine expressions divide only by positive numbers, and control does not depend on poison."""

from collections.abc import Sequence

from pyqopt.analysis.poison import is_never_poison
from pyqopt.analysis.preconditions import Prover, precondition
from pyqopt.dialects import affine
from pyqopt.ir import AffineMap, Value


@precondition.of(affine.MapOp)
def divisors_are_positive(op: affine.MapOp, prover: Prover) -> bool:
    return prover.can_evaluate(op.map.results, op.map.num_dims, op.operands)


@precondition.of(affine.DelinearizeIndex, affine.LinearizeIndex)
def basis_is_positive(op: affine.DelinearizeIndex | affine.LinearizeIndex, prover: Prover) -> bool:
    return all(size is None or prover.is_at_most(1, size) for size in op.padded_basis)


def _is_defined(bound: AffineMap, operands: Sequence[Value], prover: Prover) -> bool:
    can_evaluate = prover.can_evaluate(bound.results, bound.num_dims, operands)
    return can_evaluate and all(map(is_never_poison, operands))


@precondition.of(affine.For)
def bounds_are_defined(op: affine.For, prover: Prover) -> bool:
    return _is_defined(op.lower_bound_map, op.lower_bound_operands, prover) and _is_defined(
        op.upper_bound_map, op.upper_bound_operands, prover
    )


@precondition.of(affine.Parallel)
def all_bounds_are_defined(op: affine.Parallel, prover: Prover) -> bool:
    lower = (_is_defined(each, op.lower_bounds_operands, prover) for each in op.lower_bound_maps)
    upper = (_is_defined(each, op.upper_bounds_operands, prover) for each in op.upper_bound_maps)
    return all(lower) and all(upper)


@precondition.of(affine.If)
def condition_is_defined(op: affine.If, prover: Prover) -> bool:
    can_evaluate = prover.can_evaluate(op.condition.constraints, op.condition.num_dims, op.operands)
    return can_evaluate and all(map(is_never_poison, op.operands))
