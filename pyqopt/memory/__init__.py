"""The offset planner and memory reports. Nothing here knows the IR."""

from pyqopt.memory.planner import DEFAULT_SEARCH_STEPS, Plan, plan_offsets
from pyqopt.memory.problem import Buffer, InvalidPlanError, check_offsets

__all__ = [
    "DEFAULT_SEARCH_STEPS",
    "Buffer",
    "InvalidPlanError",
    "Plan",
    "check_offsets",
    "plan_offsets",
]
