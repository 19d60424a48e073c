"""The ranges of workgroup numbers."""

from pyqopt import ir
from pyqopt.analysis.bounds import Bounds, Linear, value_range
from pyqopt.analysis.constants import constant_int
from pyqopt.dialects import hal
from pyqopt.dialects.functions import FunctionLike
from pyqopt.ir import Op, Value

_MOST_WORKGROUPS = 2**32 - 1


def _static_count(op: Op, dimension: int) -> int | None:
    """The workgroup count that the export of the function around `op` gives, if it is constant."""
    function, variant = op.enclosing(FunctionLike), op.enclosing(hal.ExecutableVariant)
    if function is None or variant is None:
        return None
    export = ir.Symbols().table(variant).get(function.sym_name)
    if not isinstance(export, hal.ExecutableExport) or len(export.workgroup_count.blocks) != 1:
        return None
    counts = export.workgroup_count.block.terminator.operands
    return constant_int(counts[dimension]) if 0 <= dimension < len(counts) else None


@value_range.of(hal.InterfaceWorkgroupID)
def id_range(op: hal.InterfaceWorkgroupID, value: Value, bounds: Bounds) -> Linear:
    counts = (_static_count(op, op.dimension), op.upper_bound, _MOST_WORKGROUPS)
    return bounds.within([0], [count - 1 for count in counts if count])


@value_range.of(hal.InterfaceWorkgroupCount)
def count_range(op: hal.InterfaceWorkgroupCount, value: Value, bounds: Bounds) -> Linear:
    count = _static_count(op, op.dimension)
    return Linear(count) if count else bounds.within([1], [op.upper_bound or _MOST_WORKGROUPS])


@value_range.of(hal.InterfaceWorkgroupSize)
def size_range(op: hal.InterfaceWorkgroupSize, value: Value, bounds: Bounds) -> Linear:
    return bounds.within([1], [op.upper_bound] if op.upper_bound else [])
