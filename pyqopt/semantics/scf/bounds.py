"""The ranges of the induction variables of scf loops, and of what the loops carry unchanged."""

from pyqopt.analysis.bounds import Bounds, Linear, dim_range, value_range
from pyqopt.dialects import scf
from pyqopt.ir import Value


@value_range.of(scf.Forall, scf.Parallel)
def induction_var_range(op: scf.CountedLoop, value: Value, bounds: Bounds) -> Linear | None:
    if value not in op.induction_vars:
        return None
    return bounds.stepping(*map(bounds.of, op.ranges[value.index]))


@value_range.of(scf.For)
def for_range(op: scf.For, value: Value, bounds: Bounds) -> Linear | None:
    if value is not op.induction_var:
        return for_carried(op, value, None, bounds)
    if op.unsigned_cmp and not all(bounds.is_at_most(0, bounds.of(v)) for v in op.operands[:3]):
        return None
    return induction_var_range(op, value, bounds)


@dim_range.of(scf.For)
def for_carried(op: scf.For, value: Value, dim: int | None, bounds: Bounds) -> Linear | None:
    index = value.index - (value.op is None)
    return bounds.carried(op.init_args[index], op.iter_args[index], op.yielded[index], dim)


@dim_range.of(scf.Forall)
def forall_dim(op: scf.Forall, value: Value, dim: int, bounds: Bounds) -> Linear:
    return bounds.dim(op.outputs[value.index - (0 if value.op else op.rank)], dim)
