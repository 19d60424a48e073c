"""Evaluates the math dialect."""

from pyqopt.dialects import math
from pyqopt.interp.machine import Frame, evaluate
from pyqopt.interp.values import Data
from pyqopt.semantics.arith.evaluate import apply_named, evaluate_elementwise

evaluate.of(math.IntegerUnary, math.FloatClassification, math.FPowI, math.Fma, math.ClampF)(
    evaluate_elementwise
)


@evaluate.of(math.Sincos)
def evaluate_sincos(op: math.Sincos, frame: Frame) -> list[Data]:
    return [apply_named("math.sin", op, frame), apply_named("math.cos", op, frame)]
