"""The interpreter, and the check that passes keep a program's meaning. See docs/running.md."""

from pyqopt.interp.bindings import Bindings
from pyqopt.interp.calls import BadInput, Run, run_function
from pyqopt.interp.check import Tally, check_pipeline
from pyqopt.interp.faults import Fault, OutOfBudget, Stop, Unsupported
from pyqopt.interp.machine import Settings

__all__ = [
    "BadInput",
    "Bindings",
    "Fault",
    "OutOfBudget",
    "Run",
    "Settings",
    "Stop",
    "Tally",
    "Unsupported",
    "check_pipeline",
    "run_function",
]
