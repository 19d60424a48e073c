"""Chooses between private and workgroup memory for each tensor allocation."""

from pyqopt.dialects import bufferization, gpu, scf
from pyqopt.ir import DialectAttr, Op, emit
from pyqopt.rewrite import Pass, Rewriter

_THREAD_MAPPINGS = ("gpu.thread", "gpu.warp", "iree_gpu.lane_id")


class InferMemorySpace(Pass, name="iree-codegen-gpu-infer-memory-space", anchor="func.func"):
    """Give each `bufferization.alloc_tensor` a GPU address space.

    A tensor goes to workgroup memory if all its users share it among threads: an `scf.forall`
    mapped to threads, warps or lanes, or a `linalg.copy` done by DMA. Any other is private.
    An existing private or workgroup space is kept, and any other space is an error.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        for alloc in root.walk(bufferization.AllocTensor):
            if alloc.memory_space is None:
                is_shared = all(map(_shares_among_threads, alloc.result.users))
                alloc.memory_space = gpu.WORKGROUP if is_shared else gpu.PRIVATE
                rw.modified(alloc)
            elif alloc.memory_space not in (gpu.PRIVATE, gpu.WORKGROUP):
                emit(alloc.error("unexpected gpu memory space must be private or workgroup."))
                raise root.error(
                    "failed to set the gpu memory space for all `bufferization.alloc_tensor` ops"
                )


def _shares_among_threads(user: Op) -> bool:
    if isinstance(user, scf.Forall):
        first = next(iter(user.mapping or ()), None)
        return isinstance(first, DialectAttr) and first.name in _THREAD_MAPPINGS
    config = user.get_attr("lowering_config") if user.name == "linalg.copy" else None
    return isinstance(config, DialectAttr) and config.name == "iree_gpu.use_global_load_dma"
