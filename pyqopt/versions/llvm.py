"""The ops by which IREE's kernels name a CPU instruction. They are read and kept as written."""

from pyqopt.ir import Attr, Attribute, DialectAttr, Op, Operands, Results, field
from pyqopt.syntax.codecs import FLAG, INT32S, STRING, IntEnum
from pyqopt.versions.changes import kept_as_written


class _InlineAsm(Op):
    inputs: Operands
    outputs: Results
    asm_string: Attr[str] = field(STRING)
    constraints: Attr[str] = field(STRING)
    has_side_effects: Attr[bool] = field(FLAG, default=False)
    is_align_stack: Attr[bool] = field(FLAG, default=False)
    asm_dialect: Attr[str | None] = field(IntEnum(["att", "intel"]), default=None)
    tail_call_kind: Attr[Attribute] = field(
        default=DialectAttr("llvm.tailcallkind", "<none>"), stored=True
    )
    syntax = """
        (`has_side_effects` $has_side_effects^)? (`is_align_stack` $is_align_stack^)?
        (`asm_dialect` `=` $asm_dialect^)? attr-dict $asm_string `,` $constraints $inputs
        `:` functional-type(operands, results)
    """


class _CallIntrinsic(Op):
    arguments: Operands
    bundle_operands: Operands
    outputs: Results
    intrin: Attr[str] = field(STRING)
    fastmath: Attr[Attribute] = field(
        key="fastmathFlags", default=DialectAttr("llvm.fastmath", "<none>"), stored=True
    )
    op_bundle_sizes: Attr[tuple[int, ...]] = field(INT32S, default=(), stored=True)
    syntax = "$intrin `(` $arguments `)` attr-dict `:` functional-type($arguments, results)"


kept_as_written(_InlineAsm, "llvm.inline_asm")
kept_as_written(_CallIntrinsic, "llvm.call_intrinsic")
