"""A dialect with functions of its own, and a pass that knows only `func.func`."""

import pyqopt
from pyqopt.dialects.functions import (
    DirectCall,
    FunctionAddress,
    FunctionLike,
    FunctionReturn,
    IndirectCall,
)


class Routine(FunctionLike, name="my.routine"): ...


class Exit(FunctionReturn, name="my.exit"): ...


class Invoke(DirectCall, name="my.invoke"): ...


class Address(FunctionAddress, name="my.address"): ...


class InvokeValue(IndirectCall, name="my.invoke_value"): ...


class Straight(FunctionLike, name="my.straight", traits=[pyqopt.ir.SingleBlock]): ...


class MarkFunc(pyqopt.Pass, name="mark-func", anchor="func.func"):
    """Mark each `func.func`."""

    def run(self, root, rw):
        root.attributes["marked"] = pyqopt.ir.UNIT


class MarkAll(MarkFunc, name="mark-all", anchor=FunctionLike):
    """Mark each function."""


class AddToSubtract(pyqopt.Pass, name="add-to-subtract", anchor=FunctionLike):
    """A wrong rewrite."""

    def run(self, root, rw):
        from pyqopt.dialects import arith

        for op in root.walk(arith.AddF):
            rw.before(op)
            rw.replace(op, arith.SubF(op.lhs, op.rhs))
