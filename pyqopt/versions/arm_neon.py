"""The NEON instructions in IREE's kernels. They are read and kept as written."""

from pyqopt.ir import Op, Operand, Result, field, like
from pyqopt.versions.changes import kept_as_written


class _MatrixProduct(Op):
    acc: Operand = field(type=like("result"))
    lhs: Operand
    rhs: Operand = field(type=like("lhs"))
    result: Result
    syntax = "$acc `,` $lhs `,` $rhs attr-dict `:` type($lhs) `to` type($result)"


class _DotProduct(_MatrixProduct):
    syntax = "$acc `,` $lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs) `to` type($result)"


for _name in "smmla", "ummla", "usmmla", "bfmmla":
    kept_as_written(_MatrixProduct, f"arm_neon.intr.{_name}")
kept_as_written(_DotProduct, "arm_neon.intr.sdot")
