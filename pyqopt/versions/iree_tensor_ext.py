"""Ops around the kernels in current IREE's dumps. They are read and kept as written."""

from pyqopt.ir import INDEX, Attr, IndexType, Op, Operand, Operands, Result, field, inferred
from pyqopt.syntax.codecs import INDEX_INT
from pyqopt.versions.changes import kept_as_written


class _WorkloadOrdinal(Op):
    operand: Operand[IndexType]
    ordinal: Attr[int] = field(INDEX_INT)
    result: Result[IndexType] = inferred(INDEX)
    syntax = "$operand `,` $ordinal attr-dict `:` type($operand)"


class _WorkgroupCount(Op):
    workload: Operands[IndexType]
    x: Result[IndexType] = inferred(INDEX)
    y: Result[IndexType] = inferred(INDEX)
    z: Result[IndexType] = inferred(INDEX)
    syntax = "`(` $workload `)` attr-dict"

    def result_names(self) -> tuple[str, ...]:
        return "x", "y", "z"


kept_as_written(_WorkloadOrdinal, "iree_tensor_ext.dispatch.workload.ordinal")
kept_as_written(_WorkgroupCount, "iree_tensor_ext.dispatch.workgroup_count_from_slice")
