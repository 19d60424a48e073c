"""Erases allocations that are never read, with the ops that write them."""

from pyqopt import ir
from pyqopt.analysis.aliases import BufferAliases, buffer_effects
from pyqopt.analysis.constants import constant_int
from pyqopt.analysis.effects import Read, Write, effects_of
from pyqopt.dialects import dma, memref
from pyqopt.dialects.dma import Transfer
from pyqopt.dialects.interfaces import ViewLike
from pyqopt.dialects.quidditch_snitch import MemRefMicrokernel
from pyqopt.ir import Op, Value
from pyqopt.rewrite.rewriter import Rewriter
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
        for user in list(op.results[0].users):
            if isinstance(user, dma.WaitForTransfer):
                rw.erase(user)
        rw.replace(op, dma.CompletedToken())
    else:
        rw.erase(op)


def erase_if_unread(
    allocation: Op, rw: Rewriter, aliases: BufferAliases | None = None
) -> list[Value]:
    """Erase an unread buffer with its views, writes and frees; give the values that those used.

    With `aliases` the buffer is followed into regions, and its writes go even where it has to
    stay, for a loop that carries it or an op that asks for its size. Its frees then stay too.
    """
    buffer = allocation.results[0]
    if aliases is None:
        values = _views_of(buffer)
        users = _users_of(values)
        owned = set(values)
    elif aliases.escapes(buffer):
        return []
    else:
        values = aliases.derived(buffer)
        users = accessors(values)
        owned = {value for value in values if aliases.origins(value) == [buffer]}
    if not all(_changes_only(op, owned, takes_tokens=aliases is not None) for op in users):
        return []
    used = [operand for op in users for operand in op.operands if operand not in owned]
    for op in users:
        if op.parent is not None and any(isinstance(e, Write) for e in effects_of(op) or ()):
            erase_access(op, rw)
    if aliases is not None and isinstance(allocation, memref.AllocLike):
        _forward_sizes(allocation, rw)
    views = _views_of(buffer)
    users, owned = _users_of(views), set(views)
    if all(not op.regions and _changes_only(op, owned) for op in users):
        rw.erase_together([*users, *(view.op for view in reversed(views) if view.op)])
    return used


def _views_of(buffer: Value) -> list[Value]:
    views = [buffer]
    for view in views:
        for user in view.users:
            is_view = isinstance(user, ViewLike) and user.view_source is view and user.results
            if is_view and not any(other.users for other in user.results[1:]):
                views.append(user.results[0])
    return views


def _users_of(views: list[Value]) -> list[Op]:
    """The ops that use the views, other than to make one of them."""
    makers = {view.op for view in views}
    return list({user: None for view in views for user in view.users if user not in makers})


def _forward_sizes(allocation: memref.AllocLike, rw: Rewriter) -> None:
    """Replace queries of the buffer's sizes, so that they do not keep the allocation alive."""
    sizes = join_mixed(allocation.dynamic_sizes, allocation.result.type.shape)
    for user in list(allocation.result.users):
        dim = constant_int(user.index) if isinstance(user, memref.Dim) else None
        if dim is not None and 0 <= dim < len(sizes):
            rw.before(user)
            rw.replace(user, rw.index(sizes[dim]))


def _changes_only(op: Op, owned: set[Value], takes_tokens: bool = False) -> bool:
    """Whether the op's only lasting effects are on the `owned` values."""
    if isinstance(op, memref.AssumeAlignmentInPlace):
        return True
    effects = effects_of(op)
    if effects is None or op.has(ir.Terminator):
        return False
    if not (op.is_unused or (takes_tokens and isinstance(op, Transfer))):
        return False
    return all(isinstance(effect, Read) or effect.value in owned for effect in effects)
