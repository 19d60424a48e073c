"""Ops in and around the kernels in current IREE's dumps. They are read and kept as written."""

from pyqopt import ir
from pyqopt.ir import Attr, Body, Op, Operand, Operands, Result, field
from pyqopt.syntax.codecs import INDEX_INT, INT, INTS, SYMBOL_REF
from pyqopt.versions.changes import kept_as_written


class _LoadFromBuffer(Op):
    buffer: Operand
    tensor: Result
    syntax = "$buffer attr-dict `:` type($buffer) `->` type($tensor)"


class _StoreToBuffer(Op):
    tensor: Operand
    buffer: Operand
    syntax = "$tensor `,` $buffer attr-dict `:` type($tensor) `into` type($buffer)"


class _DispatchConfig(Op, traits=[ir.IsolatedFromAbove]):
    function_ref: Attr[str] = field(SYMBOL_REF)
    body: Body
    workgroup_size: Attr[tuple[int, ...] | None] = field(INTS, default=None)
    subgroup_size: Attr[int | None] = field(INT, default=None)
    workgroup_local_memory: Attr[int | None] = field(INDEX_INT, default=None)
    syntax = (
        "$function_ref (`workgroup_size` `=` $workgroup_size^)? "
        "(`subgroup_size` `=` $subgroup_size^)? "
        "(`workgroup_local_memory` `=` $workgroup_local_memory^)? attr-dict-with-keyword $body"
    )


class _Yield(Op, traits=[ir.Terminator]):
    values: Operands
    syntax = "attr-dict ($values^ `:` type($values))?"


kept_as_written(_LoadFromBuffer, "iree_codegen.load_from_buffer")
kept_as_written(_StoreToBuffer, "iree_codegen.store_to_buffer")
kept_as_written(_DispatchConfig, "iree_codegen.dispatch_config")
kept_as_written(_Yield, "iree_codegen.yield")
