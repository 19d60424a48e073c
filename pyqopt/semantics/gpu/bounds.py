"""The ranges of positions and extents in the launch grid."""

from pyqopt import ir
from pyqopt.analysis.bounds import Bounds, Linear, value_range
from pyqopt.dialects import gpu
from pyqopt.ir import Value

_LARGEST_EXTENT = 2**32 - 1


def _known_extent(op: gpu.GridIndex) -> int | None:
    """The extent along the op's axis, if a function around it states the launch sizes."""
    of_block = isinstance(op, gpu.ThreadId | gpu.BlockDim)
    key = "gpu.known_block_size" if of_block else "gpu.known_grid_size"
    for outer in op.ancestors():
        sizes = outer.get_attr(key)
        if isinstance(sizes, ir.DenseArrayAttr) and len(sizes.values) == 3:
            return int(sizes.values["xyz".index(op.dimension)])
    return None


@value_range.of(gpu.ThreadId, gpu.BlockId)
def position_range(op: gpu.GridIndex, value: Value, bounds: Bounds) -> Linear:
    extents = (_known_extent(op), op.upper_bound, _LARGEST_EXTENT)
    return bounds.within([0], [extent - 1 for extent in extents if extent])


@value_range.of(gpu.BlockDim, gpu.GridDim)
def extent_range(op: gpu.GridIndex, value: Value, bounds: Bounds) -> Linear:
    known = _known_extent(op)
    return Linear(known) if known else bounds.within([1], [op.upper_bound or _LARGEST_EXTENT])


@value_range.of(gpu.LaneId, gpu.SubgroupId, gpu.GlobalId)
def bounded_position_range(op: gpu.SubgroupIndex, value: Value, bounds: Bounds) -> Linear:
    return bounds.within([0], [op.upper_bound - 1] if op.upper_bound else [])


@value_range.of(gpu.SubgroupSize, gpu.NumSubgroups)
def count_range(op: gpu.SubgroupIndex, value: Value, bounds: Bounds) -> Linear:
    return bounds.within([1], [op.upper_bound or _LARGEST_EXTENT])
