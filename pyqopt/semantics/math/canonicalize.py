"""Folds of the math dialect. They are those of mlir-opt, so that CHECK lines carry over."""

from collections.abc import Sequence
from math import copysign

from pyqopt import ir
from pyqopt.dialects import arith, math
from pyqopt.rewrite import Folded, fold
from pyqopt.semantics.shared.scalar_constants import Scalar, computed


@fold.of(
    math.IntegerUnary,
    math.IPowI,
    math.FloatClassification,
    math.AbsF,
    math.CopySign,
    math.Ceil,
    math.Floor,
    math.RoundEven,
)
def fold_exact(op: ir.Op) -> Folded:
    return computed(op)


@fold.of(
    *(math.Acos, math.Acosh, math.Asin, math.Asinh, math.Atan, math.Atanh, math.Atan2),
    *(math.Cos, math.Cosh, math.Sin, math.Sinh, math.Tan, math.Tanh, math.Erf, math.Erfc),
    *(math.Exp, math.Exp2, math.ExpM1, math.Log, math.Log2, math.Log10, math.Log1p),
    *(math.PowF, math.Sqrt, math.Round, math.Trunc),
)
def fold_library_call(op: arith.FloatUnary | arith.FloatBinary) -> Folded:
    """Only f32 and f64 fold; roots and logarithms only within their domain."""

    def is_in_domain(operands: Sequence[Scalar], result: Scalar) -> bool:
        if isinstance(op, math.Log1p):
            return not operands[0].value < -1
        if isinstance(op, math.Log | math.Log2 | math.Log10 | math.Sqrt):
            return copysign(1, operands[0].value) > 0
        return True

    return (
        computed(op, is_in_domain) if ir.element_type(op.result.type) in (ir.F32, ir.F64) else None
    )
