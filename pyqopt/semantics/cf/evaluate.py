"""Evaluates the cf dialect. A branch gives the number of its successor."""

from pyqopt.dialects import cf
from pyqopt.interp.faults import Fault
from pyqopt.interp.machine import Frame, evaluate


@evaluate.of(cf.Assert)
def evaluate_assert(op: cf.Assert, frame: Frame) -> None:
    if not frame.is_true(op.arg):
        raise Fault(f"fails: {op.msg}")


@evaluate.of(cf.Branch)
def evaluate_branch(op: cf.Branch, frame: Frame) -> int:
    return 0


@evaluate.of(cf.CondBranch)
def evaluate_cond_branch(op: cf.CondBranch, frame: Frame) -> int:
    return 0 if frame.is_true(op.condition) else 1


@evaluate.of(cf.Switch)
def evaluate_switch(op: cf.Switch, frame: Frame) -> int:
    flag = frame.integer(op.flag, "a condition")
    return next((number for number, (case, _) in enumerate(op.cases, 1) if case == flag), 0)
