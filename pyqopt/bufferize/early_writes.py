"""Whether a tensor can be computed in the memref that it is later materialized in.

The in-place analysis sees only tensors, so it would let that memref change at any time.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

from pyqopt import ir
from pyqopt.analysis.aliases import BufferAliases
from pyqopt.analysis.effects import Allocate, own_effects
from pyqopt.bufferize.state import State
from pyqopt.dialects import bufferization, tensor
from pyqopt.ir import Op, Use, Value

_Bridge = bufferization.ToTensor | bufferization.MaterializeInDestination


class EarlyWrites:
    """Construct this before `restrict` is removed from any materialization among `ops`."""

    def __init__(self, ops: Sequence[Op], state: State) -> None:
        self._state = state
        self._bridges: dict[Op, Value] = {
            op: op.operands[-1]
            for op in ops
            if isinstance(op, _Bridge)
            and op.restrict
            and isinstance(op.operands[-1].type, ir.AnyMemRefType)
        }
        """The ops that promise to be the only link between their memref and tensors."""
        self._aliases = cache(BufferAliases)

    def are_unseen(self, start: Op, use: Use, materialization: Op) -> bool:
        """Whether nothing could tell if the tensor of `use` were in place from `start` on."""
        first, dest = materialization.block.ancestor_of(start), materialization.operands[1]
        if first is None:
            return False
        scope = next(each for each in first.ancestors() if each.has(ir.IsolatedFromAbove))
        if isinstance(dest.type, ir.AnyMemRefType):
            if not self._ends_with(use, materialization):
                return False
            if self._is_read_as_tensor(dest, self._aliases(scope)):
                return False
            buffers = [dest]
        else:
            ends = self._state.trace(Use(materialization, 1), lambda value: False)
            makers = [end.value.op for end in ends]
            buffers = [op.buffer for op in makers if isinstance(op, bufferization.ToTensor)]
        return not any(
            self._may_observe(inner, buffer, self._aliases(scope))
            for buffer in buffers
            for op in _ops_between(first, materialization)
            for inner in op.walk()
        )

    def _ends_with(self, use: Use, materialization: Op) -> bool:
        """Whether all tensors that would share the buffer are dead after the materialization."""
        pending, seen = [use], set()
        for each in pending:
            parent_op = materialization.block.ancestor_of(each.op)
            if parent_op is None or materialization.is_before(parent_op):
                return False
            if isinstance(each.op, bufferization.ToBuffer | bufferization.DeallocTensor):
                return False
            for alias in self._state.rule(each.op).aliases(each.index):
                if alias.value not in seen:
                    seen.add(alias.value)
                    pending += [u for u in alias.value.uses if not isinstance(u.op, tensor.Dim)]
        return True

    def _is_read_as_tensor(self, dest: Value, aliases: BufferAliases) -> bool:
        """Whether a tensor is a view of the buffer, and so would change with it."""
        views = (view for origin in aliases.origins(dest) for view in aliases.derived(origin))
        return any(isinstance(op, bufferization.ToTensor) for view in views for op in view.users)

    def _may_observe(self, op: Op, dest: Value, aliases: BufferAliases) -> bool:
        """Whether the op may touch the buffer, or stop the program while it is half written."""
        if op in self._bridges:
            return not set(aliases.origins(self._bridges[op])).isdisjoint(aliases.origins(dest))
        if isinstance(op, bufferization.ToTensor) and op.buffer in self._bridges.values():
            return False  # It stands for an earlier materialization, which was judged as such.
        effects = own_effects(op)
        if effects is None:
            return not isinstance(op, tensor.ParallelInsertSlice)
        return any(
            effect.resource in ("memory", "program")
            if effect.value is None
            else isinstance(effect.value.type, ir.AnyMemRefType)
            and aliases.may_alias(effect.value, dest)
            for effect in effects
            if not isinstance(effect, Allocate)
        )


def _ops_between(first: Op, end: Op) -> Iterator[Op]:
    op: Op | None = first
    while op is not None and op is not end:
        yield op
        op = op.next
