"""Evaluates the func dialect. A function as a value is its op."""

from typing import Any

from pyqopt import ir
from pyqopt.dialects import func
from pyqopt.interp.faults import Unsupported
from pyqopt.interp.machine import Frame, evaluate


def _function(op: ir.Op, name: ir.SymbolRefAttr | str, frame: Frame) -> func.Func:
    function = frame.machine.symbols.lookup(op, name)
    if not isinstance(function, func.Func):
        raise Unsupported("names a function that cannot be run")
    return function


def _call(op: func.Call | func.CallIndirect, function: Any, frame: Frame) -> list[Any]:
    if not isinstance(function, func.Func):
        raise Unsupported("calls an unknown function")
    if len(function.function_type.results) != len(op.results):
        raise Unsupported(f"calls @{function.sym_name} with another signature")
    return frame.call(function, frame.all(op.arguments))


@evaluate.of(func.Call)
def evaluate_call(op: func.Call, frame: Frame) -> list[Any]:
    return _call(op, _function(op, op.callee, frame), frame)


@evaluate.of(func.CallIndirect)
def evaluate_call_indirect(op: func.CallIndirect, frame: Frame) -> list[Any]:
    return _call(op, frame[op.callee], frame)


@evaluate.of(func.Constant)
def evaluate_constant(op: func.Constant, frame: Frame) -> func.Func:
    return _function(op, op.value, frame)
