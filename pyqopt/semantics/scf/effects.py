"""The scf ops have the effects of their regions; this says which of them are sure to end."""

from pyqopt.analysis.constants import constant_int
from pyqopt.analysis.effects import speculatable
from pyqopt.dialects import scf
from pyqopt.ir import Op


@speculatable.of(scf.For)
def ends_for_any_bounds(op: scf.For) -> bool:
    """With a larger step, the induction variable may wrap around and never reach the bound."""
    return constant_int(op.step) == 1


@speculatable.of(scf.While, scf.Parallel, scf.Forall, scf.ExecuteRegion, scf.IndexSwitch)
def never_speculated(op: Op) -> bool:
    return False
