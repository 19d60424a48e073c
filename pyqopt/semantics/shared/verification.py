"""Trying a rewrite on a detached op first.

Static sizes and constants that a rewrite reveals may contradict each other in code that never runs.
"""

from pyqopt.ir import Diagnostic, Op, Value
from pyqopt.ir.field_checks import verify_alone


def is_well_typed(op: Op) -> bool:
    """Whether the op's own verifier accepts it."""
    try:
        verify_alone(op)
        op.verify_regions()
    except Diagnostic:
        return False
    return True


def accepts(op: Op, old: Value, new: Value) -> bool:
    """Whether the op would be well typed with `new` wherever it has the operand `old`."""
    trial = op.clone({old: new})
    verdict = is_well_typed(trial)
    trial.erase()
    return verdict
