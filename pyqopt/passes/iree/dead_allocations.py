"""Removes buffers that nothing reads."""

from pyqopt import ir
from pyqopt.analysis.effects import Read, effects_of
from pyqopt.dialects import memref
from pyqopt.dialects.interfaces import ViewLike
from pyqopt.ir import Op, Value
from pyqopt.rewrite import Pass, Rewriter


class EraseDeadAllocAndStores(
    Pass, name="iree-codegen-erase-dead-alloc-and-stores", anchor="func.func"
):
    """Erase each allocation that is only ever written, with its views, writes and deallocs."""

    def run(self, root: Op, rw: Rewriter) -> None:
        pending = dict.fromkeys(root.walk(memref.AllocLike))
        while pending:
            alloc, _ = pending.popitem()
            doomed = _idle_users(alloc.result) if alloc.parent is not None else None
            if doomed is not None:
                # What was copied into this buffer may now have no reader either.
                sources = [_viewed(value).owner for op in doomed for value in op.operands]
                pending.update({op: None for op in sources if isinstance(op, memref.AllocLike)})
                rw.erase_together([*doomed, alloc])


def _viewed(value: Value) -> Value:
    while isinstance(value.owner, ViewLike) and value.owner.view_source is not value:
        value = value.owner.view_source
    return value


def _idle_users(buffer: Value) -> list[Op] | None:
    """All that uses the buffer or a view of it, if none of that has another effect."""
    views = [buffer]
    users: dict[Op, None] = {}
    for view in views:
        for user in view.users:
            if user not in users and isinstance(user, ViewLike) and user.view_source is view:
                views.append(user.results[0])
            users[user] = None
    inside = set(views)
    return list(users) if all(_only_writes(user, inside) for user in users) else None


def _only_writes(op: Op, views: set[Value]) -> bool:
    if isinstance(op, memref.AssumeAlignmentInPlace):
        return True
    if op.has(ir.Terminator) or any(value.users and value not in views for value in op.results):
        return False
    effects = effects_of(op)
    return effects is not None and all(isinstance(e, Read) != (e.value in views) for e in effects)
