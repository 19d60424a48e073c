"""How far buffers reach, for the passes that move allocations and frees.

A call or an unknown op may return a buffer that it is given, but is trusted neither to free it
nor to keep it for later. The deallocation passes hold functions to the same convention.
"""

from __future__ import annotations

from pyqopt.analysis.aliases import BufferAliases, may_hide_buffer
from pyqopt.analysis.effects import own_effects
from pyqopt.dialects import bufferization, memref
from pyqopt.ir import Op, Value
from pyqopt.passes.buffers.deallocation.preconditions import freed_buffers


class Reach:
    """A snapshot of what may become of the buffers inside `root`, through any of their aliases."""

    def __init__(self, root: Op, aliases: BufferAliases) -> None:
        self.aliases = aliases
        self.freed = aliases.leading_to(value for op in root.walk() for value in _freed_by(op))
        self.kept = aliases.escaping_by(_may_hold_buffer)
        """Those that are returned or stored, or whose address is taken."""

    def users(self, buffer: Value) -> list[Op]:
        values = self.aliases.derived(buffer)
        return list(dict.fromkeys(user for value in values for user in value.users))

    def plain_free(self, buffer: Value) -> Op | None:
        """The only free, if that is a `memref.dealloc` in the block of the allocation."""
        if any(alias in self.freed for _, alias in self.aliases.flows_from(buffer)):
            return None
        match [user for user in buffer.users if buffer in _freed_by(user)]:
            case [memref.Dealloc() as free] if free.parent is buffer.block:
                return free
        return None


def _freed_by(op: Op) -> list[Value]:
    return list(op.memrefs) if isinstance(op, bufferization.Dealloc) else freed_buffers(op)


def _may_hold_buffer(escape: Op) -> bool:
    return own_effects(escape) is not None or any(map(may_hide_buffer, escape.result_types))
