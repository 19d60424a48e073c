"""Evaluates the rocdl ops that only steer the scheduler."""

from pyqopt import ir
from pyqopt.dialects import rocdl
from pyqopt.interp.machine import Frame, evaluate


@evaluate.of(rocdl.SetPriority, rocdl.WaitCount, rocdl.SchedBarrier, rocdl.SchedGroupBarrier)
def evaluate_scheduling(op: ir.Op, frame: Frame) -> None:
    """Ops run in order, and each access that can be run is over when its op is."""
