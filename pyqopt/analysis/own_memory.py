"""Which parallel loops give each of their iterations a memory of its own."""

from pyqopt import ir
from pyqopt.dialects import gpu, scf
from pyqopt.ir import Attribute, Op

_TO_WORKGROUPS = (
    "gpu.block",
    "iree_codegen.workgroup_mapping",
    "iree_linalg_ext.split_reduction_mapping",
)
_OWN_MEMORY: dict[Attribute | None, tuple[str, ...]] = {
    gpu.WORKGROUP: _TO_WORKGROUPS,
    gpu.PRIVATE: (*_TO_WORKGROUPS, "gpu.thread", "gpu.warp", "iree_gpu.lane_id"),
}
"""For a memory space, the mappings under which each iteration has a memory of its own."""


def has_own_memory(loop: Op, space: Attribute | None) -> bool:
    """Whether the hardware gives each iteration of the loop its own memory of this space."""
    mapping = list(loop.mapping or ()) if isinstance(loop, scf.Forall) else []
    kinds = _OWN_MEMORY.get(space, ())
    return bool(mapping) and all(isinstance(m, ir.DialectAttr) and m.name in kinds for m in mapping)
