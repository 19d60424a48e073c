"""The parts of the gpu dialect that kernels use: barriers, ids, address spaces and mappings."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.dialects.interfaces import NeverPoison
from pyqopt.ir import Attr, IndexType, Op, Result, field, inferred
from pyqopt.syntax import DialectEnum
from pyqopt.syntax.codecs import INDEX_INT

_AXES = ("x", "y", "z")
_MAPPING_IDS = (*_AXES, *(f"linear_dim_{number}" for number in range(10)))
_SPACES = ("global", "workgroup", "private", "constant")

DIMENSION = DialectEnum("gpu.dim", _AXES, syntax="$value")
BARRIER_SCOPE = DialectEnum("gpu.barrier_scope", ["subgroup", "workgroup", "cluster"])
MEMORY_SPACE = DialectEnum("gpu.memory_space", _SPACES)
ADDRESS_SPACE = DialectEnum("gpu.address_space", _SPACES)
GLOBAL, WORKGROUP, PRIVATE = map(ADDRESS_SPACE.encode, _SPACES[:3])
BLOCK, WARPGROUP, WARP, THREAD, LANE = (
    DialectEnum(f"gpu.{unit}", _MAPPING_IDS)
    for unit in ("block", "warpgroup", "warp", "thread", "lane")
)


class GridIndex(Op, traits=[ir.Pure, NeverPoison]):
    """The base of ops that give a position or an extent along one axis of the launch grid."""

    dimension: Attr[str] = field(DIMENSION)
    upper_bound: Attr[int | None] = field(INDEX_INT, default=None)
    result: Result[IndexType] = inferred(ir.INDEX)
    syntax = "` ` $dimension (`upper_bound` $upper_bound^)? attr-dict"

    def result_names(self) -> Sequence[str]:
        axis = self.properties.get("dimension")
        suffix = f"_{axis.value}" if isinstance(axis, DIMENSION.attribute) else ""
        return (self.name.removeprefix("gpu.") + suffix,)


class ThreadId(GridIndex, name="gpu.thread_id"):
    """The position of this thread in its block."""


class BlockId(GridIndex, name="gpu.block_id"):
    """The position of this block in the grid."""


class BlockDim(GridIndex, name="gpu.block_dim"):
    """The number of threads in a block."""


class GridDim(GridIndex, name="gpu.grid_dim"):
    """The number of blocks in the grid."""


class Barrier(Op, name="gpu.barrier"):
    """Waits for all threads of the workgroup, and makes their writes visible.

    With `memfence [...]`, only writes to the listed address spaces are made visible.
    """

    address_spaces: Attr[ir.ArrayAttr | None] = field(default=None)
    syntax = "(`memfence` $address_spaces^)? attr-dict"
