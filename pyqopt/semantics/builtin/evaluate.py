"""Evaluates the builtin dialect."""

from typing import Any

from pyqopt import ir
from pyqopt.dialects import builtin
from pyqopt.interp.faults import Unsupported
from pyqopt.interp.machine import Frame, evaluate


def _representation(type: ir.Type) -> object:
    if isinstance(type, ir.AnyMemRefType):
        return "buffer", type.element
    return ("tensor", type.element) if isinstance(type, ir.AnyTensorType) else type


@evaluate.of(builtin.UnrealizedConversionCast)
def evaluate_cast(op: builtin.UnrealizedConversionCast, frame: Frame) -> list[Any]:
    if [*map(_representation, op.operand_types)] != [*map(_representation, op.result_types)]:
        raise Unsupported("converts between types in a way that is not defined")
    return frame.all(op.operands)
