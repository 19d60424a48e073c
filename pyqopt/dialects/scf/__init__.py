"""The scf dialect: structured control flow."""

from typing import TYPE_CHECKING

from pyqopt.dialects.scf.common import Branch, CountedLoop, Yield, trip_count
from pyqopt.dialects.scf.loops import Condition, For, While
from pyqopt.ir.dialect import dialects
from pyqopt.ir.late_modules import LateModules

_LATE = LateModules(
    __name__,
    branches="ExecuteRegion If IndexSwitch",
    forall="Forall InParallel",
    parallel="Parallel Reduce ReduceReturn",
)
dialects["scf"].declare_on_demand = _LATE.declare

if TYPE_CHECKING:
    from pyqopt.dialects.scf.branches import ExecuteRegion, If, IndexSwitch
    from pyqopt.dialects.scf.forall import Forall, InParallel
    from pyqopt.dialects.scf.parallel import Parallel, Reduce, ReduceReturn
else:
    __getattr__ = _LATE.member

__all__ = [
    "Branch",
    "Condition",
    "CountedLoop",
    "ExecuteRegion",
    "For",
    "Forall",
    "If",
    "InParallel",
    "IndexSwitch",
    "Parallel",
    "Reduce",
    "ReduceReturn",
    "While",
    "Yield",
    "trip_count",
]
