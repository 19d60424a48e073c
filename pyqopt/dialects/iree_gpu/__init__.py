"""The part of IREE's iree_gpu dialect that kernels use."""

from pyqopt.dialects.iree_gpu.attributes import (
    LaneId,
    MmaLayout,
    MmaSemantics,
    MmaShape,
    ScaledMmaLayout,
    VirtualMmaLayout,
)
from pyqopt.dialects.iree_gpu.ops import (
    BarrierRegion,
    BufferResourceCast,
    CoalescedGatherDma,
    GlobalSubgroupBarrier,
    SubgroupScan,
    ValueBarrier,
    Yield,
)
from pyqopt.dialects.iree_gpu.target import Target, TargetChip, TargetWgp

__all__ = [
    "BarrierRegion",
    "BufferResourceCast",
    "CoalescedGatherDma",
    "GlobalSubgroupBarrier",
    "LaneId",
    "MmaLayout",
    "MmaSemantics",
    "MmaShape",
    "ScaledMmaLayout",
    "SubgroupScan",
    "Target",
    "TargetChip",
    "TargetWgp",
    "ValueBarrier",
    "VirtualMmaLayout",
    "Yield",
]
