"""The effects of iree_gpu's ops."""

from collections.abc import Iterable

from pyqopt.analysis.effects import Effect, Read, Write, effects, speculatable
from pyqopt.dialects import iree_gpu
from pyqopt.ir import MemRefType, Op


@effects.of(iree_gpu.CoalescedGatherDma)
def gather_effects(op: iree_gpu.CoalescedGatherDma) -> Iterable[Effect]:
    """With a tensor as `dest` and no result, it writes a shared output of a forall."""
    read = (each for each in (op.source, *op.source_indices) if isinstance(each.type, MemRefType))
    yield from map(Read, read)
    if op.result is None:
        yield Write(op.dest)


@speculatable.of(iree_gpu.BarrierRegion, iree_gpu.ValueBarrier)
def barrier_is_speculatable(op: Op) -> bool:
    """A barrier that only some threads reach never ends."""
    return False
