"""The `optimize-allocation-liveness` pass."""

from pyqopt.analysis.effects import is_allocation
from pyqopt.analysis.liveness import BufferLiveness
from pyqopt.analysis.program import Program
from pyqopt.dialects import memref
from pyqopt.dialects.functions import FunctionLike
from pyqopt.ir import Op
from pyqopt.passes.buffers.reach import Reach
from pyqopt.rewrite import Pass, Rewriter


class OptimizeAllocationLiveness(Pass, name="optimize-allocation-liveness", anchor=FunctionLike):
    """Move each `memref.dealloc` up to just after the last use of its buffer.

    A use through an alias or in a nested region counts, and a transfer lasts until its wait. The
    free stays if anything may keep the buffer: a store, an unknown op, or a declared function.
    """

    _program: Program | None = None

    def run(self, root: Op, rw: Rewriter) -> None:
        self._program = Program.around(root, self._program)
        freed = {free.memref for free in root.walk(memref.Dealloc) if is_allocation(free.memref)}
        if not freed:
            return
        liveness = self._program.liveness(root)
        kept = liveness.aliases.escaping_by(lambda op: True)
        reach, moves = Reach(root, liveness.aliases), []
        for buffer in [result for op in root.walk() for result in op.results if result in freed]:
            if buffer not in kept and (free := reach.plain_free(buffer)):
                users = [op for op in reach.users(buffer) if op is not free]
                moves.append((free, _last_use(users, free, liveness)))
        for free, last in moves:
            if last is not None:
                rw.move_after(free, last)


def _last_use(users: list[Op], free: Op, liveness: BufferLiveness) -> Op | None:
    """The op of the free's block that ends the last use, if that comes before the free."""
    peers = [free.block.ancestor_of(user) for user in users]
    earlier = [peer for peer in peers if peer is not None and peer.is_before(free)]
    if not peers or len(earlier) < len(peers):
        return None
    pending = [span.end for op in users for span in liveness.in_flight.spans_after(op)]
    done = max(pending, default=0)
    last = max(earlier, key=lambda peer: peer.order)
    while liveness.timeline.spans[last].end < done:
        if last.next is None or last.next is free:
            return None
        last = last.next
    return last
