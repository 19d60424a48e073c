"""The ranges of the entries of a workload."""

from pyqopt.analysis.bounds import Bounds, Linear, value_range
from pyqopt.dialects.iree_tensor_ext import WorkloadOrdinal
from pyqopt.ir import Value


@value_range.of(WorkloadOrdinal)
def entry_range(op: WorkloadOrdinal, value: Value, bounds: Bounds) -> Linear:
    return bounds.of(op.operand)
