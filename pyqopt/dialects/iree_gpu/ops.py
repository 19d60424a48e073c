"""Barriers on values, scans across lanes, and copies straight into shared memory."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.dialects.gpu import CLUSTER_SYNTAX, AcrossLanes, verify_cluster
from pyqopt.dialects.interfaces import DestinationStyle, RegionBranch
from pyqopt.dialects.regions import verify_signature
from pyqopt.ir import (
    Attr,
    Body,
    IndexType,
    MemRefType,
    Op,
    Operand,
    Operands,
    OptOperand,
    OptResult,
    Result,
    Results,
    TensorType,
    Use,
    Value,
    field,
    inferred,
    like,
)
from pyqopt.syntax.codecs import BOOL, FLAG, INT32, ArrayOf

_ENDS_IN_YIELD = ir.ImplicitTerminator("iree_gpu.yield")


class Yield(Op, name="iree_gpu.yield", traits=[ir.Pure, ir.Terminator, ir.ReturnLike]):
    """Ends a region of an iree_gpu op."""

    values: Operands
    syntax = "attr-dict ($values^ `:` type($values))?"


class BarrierRegion(
    RegionBranch, name="iree_gpu.barrier_region", traits=[ir.RecursiveEffects, _ENDS_IN_YIELD]
):
    """Runs its body once on its inputs. All threads wait for each other before and after."""

    inputs: Operands
    outputs: Results
    body: Body
    syntax = "(`ins` `(` $inputs^ `:` type($inputs) `)`)? $body attr-dict `:` type($outputs)"

    def flows(self) -> list[tuple[Use, Value]]:
        sides = (self, self.body.arguments), (self.body.block.terminator, self.results)
        return [(Use(op, index), each) for op, values in sides for index, each in enumerate(values)]

    def verify(self) -> None:
        verify_signature(self, self.operand_types, self.result_types)


class ValueBarrier(Op, name="iree_gpu.value_barrier", traits=[ir.Pure]):
    """Its operands, once all threads have written (tensors) or read (vectors) theirs."""

    inputs: Operands[TensorType | ir.VectorType]
    outputs: Results = inferred(like("inputs"))
    syntax = "$inputs attr-dict `:` type($inputs)"

    def verify(self) -> None:
        if len({type(each) for each in self.operand_types}) != 1:
            raise self.error("expected one or more inputs, all tensors or all vectors")


class GlobalSubgroupBarrier(Op, name="iree_gpu.global_subgroup_barrier"):
    """Waits until each subgroup has reached some barrier of this kind."""

    syntax = "attr-dict"


class BufferResourceCast(Op, name="iree_gpu.buffer_resource_cast", traits=[ir.Pure]):
    """Its operand, whose buffer is to be reached through AMD's buffer instructions."""

    source: Operand[TensorType]
    cache_swizzle_stride: OptOperand[IndexType] = field(default=None)
    result: Result[TensorType] = inferred(like("source"))
    syntax = """
        $source (`cacheSwizzleStride` `(` $cache_swizzle_stride^ `)`)? attr-dict `:` type($source)
    """


class SubgroupScan(
    AcrossLanes, name="iree_gpu.subgroup_scan", traits=[ir.RecursiveEffects, _ENDS_IN_YIELD]
):
    """Combines the values of the lanes before this one, and those of all lanes."""

    value: Operand
    body: Body
    identity: OptOperand = field(default=None)
    inclusive: Attr[bool] = field(FLAG, default=False)
    cluster_size: Attr[int | None] = field(INT32, default=None)
    cluster_stride: Attr[int] = field(INT32, default=1, stored=True)
    scanned: Result = inferred(like("value"))
    total: Result = inferred(like("value"))
    syntax = f"""
        (`inclusive` $inclusive^)? `(` $value (`,` `identity` `=` $identity^ `:` type($identity))?
        `)` {CLUSTER_SYNTAX} $body attr-dict `:` type($value)
    """

    def result_names(self) -> Sequence[str]:
        return "result", "total"

    def verify(self) -> None:
        verify_cluster(self, self.cluster_size, self.cluster_stride)
        verify_signature(self, [self.value.type] * 2, [self.value.type])


class CoalescedGatherDma(DestinationStyle, name="iree_gpu.coalesced_gather_dma"):
    """The lanes of a subgroup gather rows into `dest` together.

    In an `scf.forall.in_parallel` it writes a shared output, and has no result.
    """

    source: Operand[TensorType | MemRefType]
    source_indices: Operands
    dest: Operand[TensorType | MemRefType]
    lane: Operand[IndexType]
    result: OptResult[TensorType]
    in_bounds: Attr[tuple[bool, ...] | None] = field(ArrayOf(BOOL), default=None)
    syntax = """
        $source (`[` $source_indices^ `]`)? `into` $dest `lane` `(` $lane `)`
        (`in_bounds` $in_bounds^)? attr-dict `:` type(operands) (`->` type($result)^)?
    """

    @property
    def init_indices(self) -> range:
        return range(1 + len(self.source_indices), 2 + len(self.source_indices))

    def verify(self) -> None:
        if self.source.type.element is not self.dest.type.element:
            raise self.error("expected source and dest to have the same element type")
        if self.result is not None and self.result.type is not self.dest.type:
            raise self.error("expected its result to have the type of its destination")
