"""Erases allocations that are never read, with the ops that write them."""

from pyqopt import ir
from pyqopt.analysis.aliases import BufferAliases, Microkernel, buffer_effects
from pyqopt.analysis.constants import constant_int
from pyqopt.analysis.effects import Read, effects_of, is_trivially_dead
from pyqopt.analysis.liveness import BufferLiveness
from pyqopt.analysis.liveness.in_flight import Transfer
from pyqopt.dialects import dma, memref
from pyqopt.dialects.quidditch_snitch import MemRefMicrokernel, MicrokernelFence
from pyqopt.ir import Op, Value
from pyqopt.passes.canonicalize.quidditch_snitch import drop_unused_inputs
from pyqopt.rewrite import Rewriter
from pyqopt.syntax import join_mixed


def accessors(values: list[Value]) -> list[Op]:
    """The ops that read, write or free the values; for a microkernel, the ops inside it."""
    users = {
        user: None
        for value in values
        for user in value.users
        if not isinstance(user, MemRefMicrokernel)
        and any(effect.value is value for effect in buffer_effects(user))
    }
    return list(users)


def erase_access(op: Op, rw: Rewriter) -> None:
    """Erase an op whose results are unused; a transfer leaves nothing to wait for."""
    if isinstance(op, Transfer):
        for user in list(op.token.users):
            if isinstance(user, dma.WaitForTransfer):
                rw.erase(user)
        rw.replace(op, dma.CompletedToken())
    else:
        rw.erase(op)


def erase_unread_buffers(function: Op, rw: Rewriter) -> bool:
    """Say whether there were any. Their microkernels are left for `erase_dead_code`."""
    allocations = list(function.walk(memref.AllocLike))
    if not allocations:
        return False
    aliases, edits = BufferAliases(function), rw.edits
    # Going backwards, a buffer that was read only to fill an unread one goes in the same round.
    for allocation in reversed(allocations):
        buffer = allocation.result
        if allocation.parent is None or aliases.escapes(buffer):
            continue
        values = aliases.derived(buffer)
        users = accessors(values)
        if all(_changes_only(op, buffer, aliases) for op in users):
            for op in users:
                if op.parent is not None:
                    erase_access(op, rw)
            _forward_sizes(allocation, rw)
            for value in reversed(values):
                if value.op and value.op.parent and is_trivially_dead(value.op):
                    rw.erase(value.op)
    return rw.edits != edits


def _forward_sizes(allocation: memref.AllocLike, rw: Rewriter) -> None:
    """An allocation must not stay just for its size to be read."""
    sizes = join_mixed(allocation.dynamic_sizes, allocation.result.type.shape)
    for user in list(allocation.result.users):
        dim = constant_int(user.index) if isinstance(user, memref.Dim) else None
        if dim is not None and 0 <= dim < len(sizes):
            rw.before(user)
            rw.replace(user, rw.index(sizes[dim]))


def _changes_only(op: Op, buffer: Value, aliases: BufferAliases) -> bool:
    """Whether all that the op leaves behind is in `buffer`."""
    effects = effects_of(op)
    if effects is None or op.has(ir.Terminator) or not (isinstance(op, Transfer) or op.is_unused):
        return False
    return all(
        isinstance(effect, Read)
        or (effect.value is not None and aliases.origins(effect.value) == [buffer])
        for effect in effects
    )


def erase_dead_code(function: Op, rw: Rewriter) -> None:
    """Also erases microkernels that have nothing left to do, and the fences for only those."""
    fences: list[Op] = []
    for op in reversed(list(function.walk())):
        if isinstance(op, MemRefMicrokernel):
            drop_unused_inputs(op, rw)
            if op.body.block.first is None:
                fences += [op.next] if isinstance(op.next, MicrokernelFence) else []
                rw.erase(op)
        elif op is not function and is_trivially_dead(op):
            rw.erase(op)
    if fences:
        liveness = BufferLiveness(function)
        for fence in dict.fromkeys(fences):
            running = liveness.in_flight.during(liveness.timeline.spans[fence])
            if not any(isinstance(op, Microkernel) for op in running):
                rw.erase(fence)
    for op in reversed(list(function.walk())):
        if op is not function and op.parent is not None and is_trivially_dead(op):
            rw.erase(op)
