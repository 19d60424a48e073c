"""The parts of the gpu dialect that kernels use: barriers, ids, exchanges, spaces and mappings."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.dialects.interfaces import NeverPoison
from pyqopt.ir import Attr, Body, IndexType, Op, Operand, OptOperand, Result, field, inferred, like
from pyqopt.syntax import DialectEnum
from pyqopt.syntax.codecs import FLAG, INDEX_INT, INT32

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

_INTEGER_KINDS = ("minui", "minsi", "maxui", "maxsi", "and", "or", "xor")
_FLOAT_KINDS = ("minnumf", "maxnumf", "minimumf", "maximumf", "minimumnumf", "maximumnumf")
REDUCTION = DialectEnum(
    "gpu.all_reduce_op", ["add", "mul", *_INTEGER_KINDS, *_FLOAT_KINDS], syntax="$value"
)
SHUFFLE_MODE = DialectEnum("gpu.shuffle_mode", ["xor", "down", "up", "idx"], syntax="$value")
BROADCAST = DialectEnum("gpu.broadcast", ["first_active_lane", "specific_lane"], syntax="$value")

CLUSTER_SYNTAX = (
    "(`cluster` `(` `size` `=` $cluster_size^ (`,` `stride` `=` $cluster_stride^)? `)`)?"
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


class GlobalId(GridIndex, name="gpu.global_id"):
    """The position of this thread in the grid."""


class SubgroupIndex(Op, traits=[ir.Pure, NeverPoison]):
    """The base of ops that give a position or a count among lanes or subgroups."""

    upper_bound: Attr[int | None] = field(INDEX_INT, default=None)
    result: Result[IndexType] = inferred(ir.INDEX)
    syntax = "(`upper_bound` $upper_bound^)? attr-dict `:` type($result)"


class LaneId(SubgroupIndex, name="gpu.lane_id"):
    """The position of this thread in its subgroup."""

    syntax = "(`upper_bound` $upper_bound^)? attr-dict"


class SubgroupId(SubgroupIndex, name="gpu.subgroup_id"):
    """The position of this subgroup in its block."""


class SubgroupSize(SubgroupIndex, name="gpu.subgroup_size"):
    """The number of lanes in a subgroup."""


class NumSubgroups(SubgroupIndex, name="gpu.num_subgroups"):
    """The number of subgroups in a block."""


class Barrier(Op, name="gpu.barrier"):
    """Waits for all threads of the workgroup, and makes their writes visible.

    With `memfence [...]`, only writes to the listed address spaces are made visible.
    """

    address_spaces: Attr[ir.ArrayAttr | None] = field(default=None)
    syntax = "(`memfence` $address_spaces^)? attr-dict"


class AcrossLanes(Op):
    """The base of ops whose results depend on other lanes' operands, and on which lanes run.

    They touch no buffer, but cannot move into or out of control flow.
    """


class Shuffle(AcrossLanes, name="gpu.shuffle"):
    """The value of another lane, and whether that lane is among the first `width`."""

    value: Operand
    offset: Operand = field(type=ir.I32)
    width: Operand = field(type=ir.I32)
    mode: Attr[str] = field(SHUFFLE_MODE)
    shuffled: Result = inferred(like("value"))
    valid: Result = inferred(ir.I1)
    syntax = "` ` $mode $value `,` $offset `,` $width attr-dict `:` type($value)"

    def result_names(self) -> Sequence[str]:
        return "shuffleResult", "valid"


class Rotate(AcrossLanes, name="gpu.rotate"):
    """The value of the lane `offset` further on, in a ring of `width` lanes."""

    value: Operand
    offset: Attr[int] = field(INT32)
    width: Attr[int] = field(INT32)
    rotated: Result = inferred(like("value"))
    valid: Result = inferred(ir.I1)
    syntax = "$value `,` $offset `,` $width attr-dict `:` type($value)"

    def result_names(self) -> Sequence[str]:
        return "rotateResult", "valid"

    def verify(self) -> None:
        if not _is_power_of_two(self.width):
            raise self.error("width must be a power of two")
        if not 0 <= self.offset < self.width:
            raise self.error(f"offset must be in the range [0, {self.width})")


class SubgroupBroadcast(AcrossLanes, name="gpu.subgroup_broadcast"):
    """The value of one lane."""

    source: Operand
    broadcast_type: Attr[str] = field(BROADCAST)
    lane: OptOperand = field(type=ir.I32, default=None)
    result: Result = inferred(like("source"))
    syntax = "$source `,` ` ` $broadcast_type ($lane^)? attr-dict `:` type($source)"

    def verify(self) -> None:
        if self.broadcast_type == "specific_lane" and self.lane is None:
            raise self.error("lane must be specified for `specific_lane` broadcast")
        if self.broadcast_type != "specific_lane" and self.lane is not None:
            raise self.error("lane can only be specified for `specific_lane` broadcast")


class Ballot(AcrossLanes, name="gpu.ballot"):
    """A bit for each lane: its predicate. MLIR 22 lacks this op."""

    predicate: Operand = field(type=ir.I1)
    result: Result = field(ir.SIGNLESS)
    syntax = "$predicate attr-dict `:` type($result)"


def _is_power_of_two(number: int) -> bool:
    return number > 0 and number.bit_count() == 1


def verify_cluster(op: Op, size: int | None, stride: int) -> None:
    if size is not None and not _is_power_of_two(size):
        raise op.error(f"cluster size {size} is not a power of two")
    if stride != 1 and size is None:
        raise op.error("cluster stride can only be specified if cluster size is specified")
    if not _is_power_of_two(stride):
        raise op.error(f"cluster stride {stride} is not a power of two")


def _verify_kind(op: Op, kind: str) -> None:
    type = op.results[0].type
    is_float = isinstance(ir.element_type(type), ir.FloatType)
    if kind in (_INTEGER_KINDS if is_float else _FLOAT_KINDS):
        raise op.error(f"`{kind}` reduction operation is not compatible with type '{type}'")


class SubgroupReduce(AcrossLanes, name="gpu.subgroup_reduce"):
    """Combines the values of all lanes, or of each cluster of lanes."""

    value: Operand
    kind: Attr[str] = field(REDUCTION, key="op")
    uniform: Attr[bool] = field(FLAG, default=False)
    cluster_size: Attr[int | None] = field(INT32, default=None)
    cluster_stride: Attr[int] = field(INT32, default=1, stored=True)
    result: Result = inferred(like("value"))
    syntax = f"""
        ` ` $kind $value (`uniform` $uniform^)? {CLUSTER_SYNTAX} attr-dict
        `:` functional-type(operands, results)
    """

    def verify(self) -> None:
        _verify_kind(self, self.kind)
        verify_cluster(self, self.cluster_size, self.cluster_stride)


class AllReduce(Op, name="gpu.all_reduce", traits=[ir.IsolatedFromAbove]):
    """Combines the values of all threads of the workgroup, by `kind` or by its body."""

    value: Operand
    body: Body
    kind: Attr[str | None] = field(REDUCTION, key="op", default=None)
    uniform: Attr[bool] = field(FLAG, default=False)
    result: Result = inferred(like("value"))
    syntax = """
        ` ` ($kind^)? $value (`uniform` $uniform^)? $body attr-dict
        `:` functional-type(operands, results)
    """

    def verify(self) -> None:
        if (self.kind is None) != bool(self.body.blocks):
            raise self.error("expected either an op attribute or a non-empty body")
        if self.kind is not None:
            _verify_kind(self, self.kind)
        elif [each.type for each in self.body.arguments] != [self.value.type] * 2:
            raise self.error("expected two region arguments of the type of its operand")


class Yield(Op, name="gpu.yield", traits=[ir.Pure, ir.Terminator, ir.ReturnLike]):
    """Ends a region of a gpu op."""

    values: ir.Operands
    syntax = "attr-dict ($values^ `:` type($values))?"
