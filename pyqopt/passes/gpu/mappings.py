"""What the mapping of an `scf.forall` says about who runs its iterations."""

from pyqopt.dialects import scf
from pyqopt.ir import DialectAttr, Op

THREAD, WARP, LANE = "gpu.thread", "gpu.warp", "iree_gpu.lane_id"


def is_mapped_to(op: Op, *kinds: str) -> bool:
    """Whether the op is a forall whose first mapping entry is of one of these kinds."""
    first = next(iter(op.mapping or ()), None) if isinstance(op, scf.Forall) else None
    return isinstance(first, DialectAttr) and first.name in kinds


def splits_workgroup(op: Op) -> bool:
    """Whether the op is a forall whose iterations go to different threads of one workgroup."""
    return is_mapped_to(op, THREAD, WARP, LANE)


def is_dma_copy(op: Op) -> bool:
    """Whether the op is a copy that all threads of a workgroup do together."""
    config = op.get_attr("lowering_config") if op.name == "linalg.copy" else None
    return isinstance(config, DialectAttr) and config.name == "iree_gpu.use_global_load_dma"
