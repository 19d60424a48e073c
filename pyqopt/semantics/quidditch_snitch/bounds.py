"""The ranges of a core's number and of a pipeline's induction variables."""

from pyqopt.analysis.bounds import Bounds, Linear, value_range
from pyqopt.dialects import quidditch_snitch as snitch
from pyqopt.ir import Value


@value_range.of(snitch.ComputeCoreIndex)
def core_range(op: snitch.ComputeCoreIndex, value: Value, bounds: Bounds) -> Linear:
    cores = snitch.compute_cores(op)
    return bounds.within([0], [] if cores is None else [cores - 1])


@value_range.of(snitch.Pipeline)
def stage_induction_var_range(op: snitch.Pipeline, value: Value, bounds: Bounds) -> Linear | None:
    if value.op is not None or value.index:
        return None
    return bounds.stepping(*map(bounds.of, (op.lower_bound, op.upper_bound, op.step)))
