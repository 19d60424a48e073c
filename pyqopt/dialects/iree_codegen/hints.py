"""Ops that compute nothing, but tell later passes how to compile or launch a kernel."""

from pyqopt import ir
from pyqopt.dialects.interfaces import ViewLike
from pyqopt.ir import (
    Attr,
    Attribute,
    Body,
    IndexType,
    Op,
    Operand,
    Operands,
    Result,
    field,
    inferred,
    like,
)
from pyqopt.syntax.codecs import INDEX_INT, INT, INTS, SYMBOL_REF


class IndexHint(Op, name="iree_codegen.index_hint", traits=[ir.Pure]):
    """Its operand, with a hint of how that varies from lane to lane."""

    source: Operand[IndexType]
    hint: Attr[Attribute]
    result: Result[IndexType] = inferred(ir.INDEX)
    syntax = "$source `(` $hint `)` attr-dict `:` type($source)"


class FusionBarrier(Op, name="iree_codegen.fusion_barrier", traits=[ir.Pure]):
    """Its operand, whose producer is not to be fused with its users."""

    source: Operand[ir.TensorType]
    result: Result[ir.TensorType] = inferred(like("source"))
    syntax = "attr-dict $source `:` type($source)"


class SwizzleHint(ViewLike, name="iree_codegen.swizzle_hint", traits=[ir.Pure]):
    """Its operand, whose accesses are all to be permuted so as to avoid bank conflicts."""

    source: Operand[ir.TensorType | ir.MemRefType]
    swizzle: Attr[Attribute]
    result: Result = inferred(like("source"))
    syntax = "$source `[` $swizzle attr-dict `]` `:` type($source)"


class WorkgroupCountHint(Op, name="iree_codegen.workgroup_count_hint"):
    """Asks for at least this many workgroups along x, y and z."""

    sizes: Operands[IndexType]
    static_sizes: Attr[tuple[int, ...]] = field(INTS)
    syntax = "`` mixed($sizes, $static_sizes, `()`) attr-dict"

    def verify(self) -> None:
        if (count := self.static_sizes.count(ir.DYNAMIC)) != len(self.sizes):
            raise self.error(f"expected {count} dynamic sizes")


class DispatchConfig(Op, name="iree_codegen.dispatch_config", traits=[ir.IsolatedFromAbove]):
    """How a function is launched. Its body turns a workload into numbers of workgroups."""

    function_ref: Attr[str] = field(SYMBOL_REF)
    body: Body
    workgroup_size: Attr[tuple[int, ...] | None] = field(INTS, default=None)
    subgroup_size: Attr[int | None] = field(INT, default=None)
    workgroup_local_memory: Attr[int | None] = field(INDEX_INT, default=None)
    syntax = """
        $function_ref (`workgroup_size` `=` $workgroup_size^)?
        (`subgroup_size` `=` $subgroup_size^)?
        (`workgroup_local_memory` `=` $workgroup_local_memory^)? attr-dict-with-keyword $body
    """


class Yield(Op, name="iree_codegen.yield", traits=[ir.Pure, ir.Terminator, ir.ReturnLike]):
    """Ends the body of a `dispatch_config`."""

    values: Operands
    syntax = "attr-dict ($values^ `:` type($values))?"
