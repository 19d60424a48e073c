"""The scf dialect: structured control flow."""

from pyqopt.dialects.scf.branches import ExecuteRegion, If, IndexSwitch
from pyqopt.dialects.scf.common import CountedLoop, Yield, trip_count
from pyqopt.dialects.scf.forall import Forall, InParallel
from pyqopt.dialects.scf.loops import Condition, For, While
from pyqopt.dialects.scf.parallel import Parallel, Reduce, ReduceReturn

__all__ = [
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
