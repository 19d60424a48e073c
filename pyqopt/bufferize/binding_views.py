"""Decides which loads of dispatch tensors can share the memory of their binding.

The in-place analysis sees only tensors. It does not know that a store changes what a view of the
binding holds, nor that an update in place changes the binding. Both are checked here, supposing
that every op that can work in place does.

As in IREE, a `readonly` subspan never changes, and subspans at different offsets do not overlap.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from enum import Enum, auto
from typing import NamedTuple

from pyqopt import ir
from pyqopt.analysis.binding_slices import are_apart, are_same_slice, memory_of
from pyqopt.bufferize.state import State
from pyqopt.dialects.iree_tensor_ext import (
    DispatchTensorType,
    TensorAccess,
    TensorLoad,
    TensorStore,
)
from pyqopt.ir import Op, Use, Value


class Sharing(Enum):
    COPY = auto()
    READ_ONLY_VIEW = auto()
    WRITABLE_VIEW = auto()


class _Span(NamedTuple):
    """Positions in a walk of the function, both included."""

    first: int
    last: int


def plan_loads(function: Op, state: State) -> dict[Op, Sharing]:
    """The sharing of the loads in the function; one that is left out is a read-only view."""
    ops = list(function.walk())
    plan: dict[Op, Sharing] = {}
    users: dict[object, list[Op]] = {}
    for op in ops:
        for operand in op.operands:
            if isinstance(operand.type, DispatchTensorType) and operand.type.access != "readonly":
                users.setdefault(memory_of(operand), []).append(op)
    spans = _spans(ops) if users else {}
    for accesses in users.values():
        plan.update(_Binding(accesses, spans, function, state).plan())
    return plan


def _spans(ops: list[Op]) -> dict[Op, _Span]:
    last: dict[Op | None, int] = {}
    for position in reversed(range(len(ops))):
        op = ops[position]
        last.setdefault(op.parent_op, last.setdefault(op, position))
    return {op: _Span(position, last[op]) for position, op in enumerate(ops)}


def _may_overlap(a: TensorAccess, b: Op) -> bool:
    return not (isinstance(b, TensorAccess) and are_apart(a, b))


class _Binding:
    """The ops that use one writable binding, in program order. All but loads may write it."""

    def __init__(self, ops: list[Op], spans: dict[Op, _Span], function: Op, state: State) -> None:
        self.loads = [op for op in ops if isinstance(op, TensorLoad)]
        self.writers = [op for op in ops if not isinstance(op, TensorLoad)]
        self.positions = [spans[op].first for op in self.writers]
        self.spans = spans
        self.everywhere = spans[function]
        self.state = state

    def plan(self) -> dict[Op, Sharing]:
        plan: dict[Op, Sharing] = {}
        reading: dict[TensorLoad, _Span] = {}
        dirty: dict[TensorLoad, _Span] = {}
        for load in self.loads:
            uses = self._uses(load.result)
            reading[load] = self._lifetime(load, uses)
            if self._is_overwritten(load, reading[load]):
                plan[load], reading[load] = Sharing.COPY, self.spans[load]
            elif (span := self._dirty_span(load, uses)) is not None:
                plan[load], dirty[load] = Sharing.WRITABLE_VIEW, span
        for load in _seen_by_another(dirty, reading):
            plan[load] = Sharing.READ_ONLY_VIEW
        return plan

    def _uses(self, tensor: Value, without: Value | None = None) -> list[Use]:
        """The uses of the tensor and of all that may share its buffer, not by way of `without`."""
        values, seen = [tensor], {tensor, without}
        uses: list[Use] = []
        for value in values if tensor is not without else ():
            for use in value.uses:
                uses.append(use)
                for alias in self.state.rule(use.op).aliases(use.index):
                    if alias.value not in seen:
                        seen.add(alias.value)
                        values.append(alias.value)
        return uses

    def _extent(self, load: TensorLoad, use: Use) -> _Span:
        """When the use may happen; at any time, if the tensor leaves the block of the load."""
        holder = load.block.ancestor_of(use.op)
        if holder is None or (holder is use.op and holder.has(ir.Terminator)):
            return self.everywhere
        return self.spans[holder]

    def _lifetime(self, load: TensorLoad, uses: list[Use]) -> _Span:
        extents = [self.spans[load], *(self._extent(load, use) for use in uses)]
        return _Span(min(span.first for span in extents), max(span.last for span in extents))

    def _writers_in(self, span: _Span) -> list[Op]:
        start = bisect_left(self.positions, span.first)
        return self.writers[start : bisect_right(self.positions, span.last)]

    def _is_overwritten(self, load: TensorLoad, lifetime: _Span) -> bool:
        for writer in self._writers_in(lifetime):
            if isinstance(writer, TensorStore) and _writes_back(writer, load):
                # The tensor that is stored stays valid, but older ones do not.
                stale = self._lifetime(load, self._uses(load.result, without=writer.value))
                if stale.last >= self.spans[writer].first:
                    return True
            elif _may_overlap(load, writer):
                return True
        return False

    def _dirty_span(self, load: TensorLoad, uses: list[Use]) -> _Span | None:
        """From the first update in place to the store that hides them all, if there is one."""
        writes = [self._extent(load, use) for use in uses if self.state.writes(use)]
        if not writes:
            return None
        start = bisect_right(self.positions, max(span.last for span in writes))
        for index in range(start, len(self.writers)):
            writer = self.writers[index]
            if isinstance(writer, TensorStore) and _writes_back(writer, load):
                return _Span(min(span.first for span in writes), self.positions[index])
            if _may_overlap(load, writer):
                break
        return None


def _writes_back(store: TensorStore, load: TensorLoad) -> bool:
    return store.parent is load.parent and load.is_before(store) and are_same_slice(load, store)


def _seen_by_another(
    dirty: dict[TensorLoad, _Span], reading: dict[TensorLoad, _Span]
) -> list[TensorLoad]:
    """The loads whose updates in place would show through another load."""
    events = [(span, True, load) for load, span in dirty.items()]
    events += [(span, False, load) for load, span in reading.items()]
    seen: list[TensorLoad] = []
    active: dict[bool, list[tuple[int, TensorLoad]]] = {True: [], False: []}
    for span, is_dirty, load in sorted(events, key=lambda event: event[0]):
        others = active[not is_dirty] = [e for e in active[not is_dirty] if e[0] >= span.first]
        for _, other in others:
            if other is not load and _may_overlap(load, other):
                seen.append(load if is_dirty else other)
        active[is_dirty].append((span.last, load))
    return seen
