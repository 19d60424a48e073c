"""A subspan must lie within its binding, whose size only the host knows."""

from pyqopt.analysis.constants import constant_int
from pyqopt.analysis.preconditions import Prover, precondition
from pyqopt.dialects import hal


@precondition.of(hal.InterfaceBindingSubspan)
def is_the_same_in_every_dispatch(op: hal.InterfaceBindingSubspan, prover: Prover) -> bool:
    return all(constant_int(each) is not None for each in op.operands)
