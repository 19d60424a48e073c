"""Evaluates what has a meaning in the gpu dialect when threads run one after another."""

from pyqopt.dialects import gpu, scf
from pyqopt.interp.faults import Unsupported
from pyqopt.interp.machine import Frame, evaluate


@evaluate.of(gpu.Barrier)
def evaluate_barrier(op: gpu.Barrier, frame: Frame) -> None:
    loop = op.enclosing(scf.Forall)
    if loop and "thread" in str(loop.mapping):
        raise Unsupported("makes threads wait for each other, which cannot be run")
