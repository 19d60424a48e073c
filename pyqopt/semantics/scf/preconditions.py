"""Control must not depend on poison."""

from pyqopt.analysis.poison import is_never_poison
from pyqopt.analysis.preconditions import Prover, precondition
from pyqopt.dialects import scf


@precondition.of(scf.If)
def condition_is_defined(op: scf.If, prover: Prover) -> bool:
    return is_never_poison(op.condition)


@precondition.of(scf.For)
def bounds_are_defined(op: scf.For, prover: Prover) -> bool:
    return all(map(is_never_poison, (op.lower_bound, op.upper_bound, op.step)))
