"""Evaluates the ub dialect."""

from typing import NoReturn

from pyqopt import ir
from pyqopt.dialects import ub
from pyqopt.interp.faults import Fault
from pyqopt.interp.machine import Frame, Trap, evaluate
from pyqopt.interp.representation import represented
from pyqopt.interp.values import Data


@evaluate.of(ub.Poison)
def evaluate_poison(op: ub.Poison, frame: Frame) -> Data | Trap:
    type = represented(op.result.type)
    if ir.bit_width(type) is None and not isinstance(type, ir.VectorType | ir.TensorType):
        return Trap(Fault("gives a value that is then used").at(op))
    return Data.uninitialised(frame.machine.shape_of(type), ir.element_type(type))


@evaluate.of(ub.Unreachable)
def evaluate_unreachable(op: ub.Unreachable, frame: Frame) -> NoReturn:
    raise Fault("is reached")
