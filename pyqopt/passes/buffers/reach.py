"""How far the buffer of one allocation reaches, for the passes that move allocations and frees.

A call or an unknown op may return a buffer that it is given, but is trusted neither to free it
nor to keep it for later. The deallocation passes hold functions to the same convention.
"""

from __future__ import annotations

from pyqopt.analysis.aliases import BufferAliases, buffer_effects, may_hide_buffer
from pyqopt.analysis.effects import Free, own_effects
from pyqopt.dialects import bufferization, memref
from pyqopt.ir import Op, Value


class Reach:
    """`values` may stand for the buffer, `frees` may free it, and `users` do anything else."""

    def __init__(self, buffer: Value, aliases: BufferAliases) -> None:
        self.buffer = buffer
        self.values = aliases.derived(buffer)
        touching = dict.fromkeys(user for value in self.values for user in value.users)
        values = set(self.values)
        self.frees = [op for op in touching if _may_free(op, values)]
        self.users = [op for op in touching if op not in self.frees]
        self.is_kept = any(map(_keeps_buffer, aliases.escapes(buffer)))
        """Whether it is returned or stored, or its address taken."""

    @property
    def plain_free(self) -> Op | None:
        """The only free, if that is a `memref.dealloc` in the block of the allocation."""
        match self.frees:
            case [memref.Dealloc() as free] if free.memref is self.buffer:
                return free if free.parent is self.buffer.block else None
        return None


def _may_free(op: Op, values: set[Value]) -> bool:
    return isinstance(op, bufferization.Dealloc) or any(
        isinstance(effect, Free) and effect.value in values for effect in buffer_effects(op)
    )


def _keeps_buffer(escape: Op) -> bool:
    return own_effects(escape) is not None or any(map(may_hide_buffer, escape.result_types))
