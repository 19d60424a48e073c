"""Decides which loads, of dispatch tensors and of buffers, can share the memory that they read.

The in-place analysis sees only tensors. It does not know that a store changes what a view of the
memory holds, nor that an update in place changes that memory. Both are checked here, supposing
that every op that can work in place does.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from pyqopt import ir
from pyqopt.analysis.binding_slices import are_disjoint, are_same_slice
from pyqopt.analysis.bound_memory import BoundMemory, are_same_elements, may_be_barrier
from pyqopt.analysis.effects import Read, own_effects
from pyqopt.bufferize.buffer_types import dense_type
from pyqopt.bufferize.buffers import Buffers
from pyqopt.bufferize.copies import Copies
from pyqopt.bufferize.rules import Rule
from pyqopt.bufferize.state import State
from pyqopt.dialects.bufferization import ToBuffer, ToTensor
from pyqopt.dialects.iree_codegen import LoadFromBuffer, StoreToBuffer
from pyqopt.dialects.iree_tensor_ext import TensorAccess, TensorLoad, TensorStore
from pyqopt.ir import AnyMemRefType, MemRefType, Op, Use, Value

Load = TensorLoad | LoadFromBuffer
"""Its first operand is the memory, and its only result the tensor."""
_SomeLoad = TypeVar("_SomeLoad", bound=Load)


class Sharing(Enum):
    COPY = auto()
    READ_ONLY_VIEW = auto()
    WRITABLE_VIEW = auto()


_plans: WeakKeyDictionary[State, dict[Op, Sharing]] = WeakKeyDictionary()


class LoadRule(Rule[_SomeLoad]):
    """For an op that gives the present contents of some memory as a tensor."""

    def view_type(self) -> MemRefType:
        raise NotImplementedError

    @property
    def sharing(self) -> Sharing:
        plan = _plans.setdefault(self.state, {})
        if self.op not in plan:
            scope = next(op for op in self.op.ancestors() if op.has(ir.IsolatedFromAbove))
            # Planning asks other rules, which may want the memory space of a load meanwhile.
            loads = [op for op in scope.walk() if isinstance(op, Load)]
            plan.update(dict.fromkeys(loads, Sharing.READ_ONLY_VIEW))
            plan.update(plan_loads(scope, self.state))
        return plan[self.op]

    def is_writable(self, value: Value) -> bool:
        return self.sharing is not Sharing.READ_ONLY_VIEW

    def resolve_conflicts(self, copies: Copies) -> None:
        """With no analysis, this is the last chance to plan on IR that is still whole."""
        self.is_writable(self.op.results[0])

    def buffer_type(self, value: Value) -> AnyMemRefType:
        view = self.view_type()
        if self.sharing is not Sharing.COPY:
            return view
        return dense_type(value.type, self.state.types.space_for_copy(view, self.op))

    def loaded(self, view: Value, buffers: Buffers) -> Value:
        """The buffer of the result, given a view of the memory."""
        if self.sharing is not Sharing.COPY:
            return view
        noun = "binding" if isinstance(self.op, TensorLoad) else "buffer"
        why = f"a store overwrites the {noun} while the loaded tensor is still needed"
        return buffers.duplicate(view, self.buffer_type(self.op.results[0]), why)


class _Span(NamedTuple):
    """Positions in a walk of the function, both included."""

    first: int
    last: int


def plan_loads(function: Op, state: State) -> dict[Op, Sharing]:
    """The sharing of the loads in the function; one that is left out is a read-only view."""
    ops, memory = list(function.walk()), BoundMemory(function)
    groups: dict[object, list[Load]] = {}
    for op in ops:
        if isinstance(op, Load):
            groups.setdefault(memory.origins(op.operands[0]), []).append(op)
    if not groups:
        return {}
    spans = _spans(ops)
    accesses = [op for op in ops[1:] if own_effects(op) != [] and not isinstance(op, Load)]
    plan: dict[Op, Sharing] = {}
    reading: dict[Load, _Span] = {}
    dirty: dict[Load, _Span] = {}
    barriers = [spans[op].first for op in accesses if may_be_barrier(op)]
    for loads in groups.values():
        place = _Place(loads[0].operands[0], accesses, memory, spans, state)
        for load in loads:
            plan[load], reading[load], span = place.plan(load)
            # Up to the next barrier, another thread may be at any other access to the memory.
            if _holds_any(reading[load], barriers) and place.may_be_overtaken(load):
                plan[load], reading[load] = Sharing.COPY, spans[load]
            elif span is not None:
                dirty[load] = span
                if _holds_any(span, barriers):
                    dirty[load] = place.everywhere
                    if place.other_accesses(load):
                        plan[load] = Sharing.READ_ONLY_VIEW
    for load in _seen_by_another(dirty, reading, memory):
        plan[load] = Sharing.READ_ONLY_VIEW
    return plan


def _holds_any(span: _Span, positions: Sequence[int]) -> bool:
    return bisect_left(positions, span.first) < bisect_right(positions, span.last)


def _spans(ops: list[Op]) -> dict[Op, _Span]:
    last: dict[Op | None, int] = {}
    for position in reversed(range(len(ops))):
        op = ops[position]
        last.setdefault(op.parent_op, last.setdefault(op, position))
    return {op: _Span(position, last[op]) for position, op in enumerate(ops)}


def _may_overlap(load: Load, op: Op) -> bool:
    """For an op that touches the same memory: whether it may touch the same elements."""
    return not (
        isinstance(load, TensorLoad) and isinstance(op, TensorAccess) and are_disjoint(load, op)
    )


class _Place:
    """The ops other than loads that touch one piece of memory, in program order."""

    def __init__(
        self,
        place: Value,
        ops: Sequence[Op],
        memory: BoundMemory,
        spans: dict[Op, _Span],
        state: State,
    ) -> None:
        effects = {op: found for op in ops if (found := memory.effects_on(place, op))}
        self.accesses = list(effects)
        self.readers = {op for op in effects if all(isinstance(e, Read) for e in effects[op])}
        self.positions = [spans[op].first for op in self.accesses]
        self.bridges = [op for op in effects if isinstance(op, ToTensor)]
        """Their tensors use the memory too, at times that no effect shows."""
        self.is_binding = memory.is_binding(place)
        self.spans = spans
        self.everywhere = _Span(0, len(spans))
        self.state = state

    def plan(self, load: Load) -> tuple[Sharing, _Span, _Span | None]:
        """Also give when the memory is read for the load, and when it holds updates in place."""
        uses = self._uses(load.results[0])
        lifetime = self._lifetime(load, uses)
        # Outside its block, the tensor may outlive the buffer or meet writes that are out of sight.
        escapes = lifetime == self.everywhere and not self.is_binding
        if (
            (escapes and isinstance(load, LoadFromBuffer))
            or any(bridge.writable for bridge in self.bridges)
            or self._is_overwritten(load, lifetime)
        ):
            return Sharing.COPY, self.spans[load], None
        dirty = None if self.bridges else self._dirty_span(load, uses)
        return Sharing.READ_ONLY_VIEW if dirty is None else Sharing.WRITABLE_VIEW, lifetime, dirty

    def other_accesses(self, load: Load) -> list[Op]:
        return [op for op in self.accesses if _may_overlap(load, op) and not _writes_back(op, load)]

    def may_be_overtaken(self, load: Load) -> bool:
        """Whether a thread that is further ahead could overwrite contents that are needed."""
        state, uses = self.state, load.results[0].uses
        is_read = any(state.needs_contents(state.rule(use.op), use.index) for use in uses)
        return is_read and not self.readers.issuperset(self.other_accesses(load))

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

    def _extent(self, load: Load, use: Use) -> _Span:
        """When the use may happen; at any time, if the tensor leaves the block of the load."""
        parent_op = load.block.ancestor_of(use.op)
        if parent_op is None or isinstance(use.op, ToBuffer):
            return self.everywhere
        if parent_op is use.op and parent_op.has(ir.Terminator):
            return self.everywhere
        return self.spans[parent_op]

    def _lifetime(self, load: Load, uses: list[Use]) -> _Span:
        extents = [self.spans[load], *(self._extent(load, use) for use in uses)]
        return _Span(min(span.first for span in extents), max(span.last for span in extents))

    def _accesses_in(self, span: _Span) -> list[Op]:
        start = bisect_left(self.positions, span.first)
        return self.accesses[start : bisect_right(self.positions, span.last)]

    def _is_overwritten(self, load: Load, lifetime: _Span) -> bool:
        for op in self._accesses_in(lifetime):
            if _writes_back(op, load) and lifetime != self.everywhere:
                # The tensor that is stored stays valid, but older ones do not. One that leaves
                # the block may be an older one by the time that the block runs again.
                stale = self._lifetime(load, self._uses(load.results[0], without=op.operands[0]))
                if stale.last >= self.spans[op].first:
                    return True
            elif op not in self.readers and _may_overlap(load, op):
                return True
        return False

    def _dirty_span(self, load: Load, uses: list[Use]) -> _Span | None:
        """From the first update in place to the store that hides them all, if nothing sees them."""
        writes = [self._extent(load, use) for use in uses if self.state.writes(use)]
        if not writes:
            return None
        first, last = min(span.first for span in writes), max(span.last for span in writes)
        for index in range(bisect_left(self.positions, first), len(self.accesses)):
            op = self.accesses[index]
            if not _writes_back(op, load):
                if _may_overlap(load, op):
                    break
            elif self.positions[index] > last:
                return _Span(first, self.positions[index])
        return None


def _writes_back(store: Op, load: Load) -> bool:
    if store.parent is not load.parent or not load.is_before(store):
        return False
    if isinstance(load, TensorLoad):
        return isinstance(store, TensorStore) and are_same_slice(load, store)
    return isinstance(store, StoreToBuffer) and are_same_elements(load.buffer, store.buffer)


def _seen_by_another(
    dirty: dict[Load, _Span], reading: dict[Load, _Span], memory: BoundMemory
) -> list[Load]:
    """The loads whose updates in place would show through another load."""
    events = [(span, True, load) for load, span in dirty.items()]
    events += [(span, False, load) for load, span in reading.items()]
    seen: list[Load] = []
    active: dict[bool, list[tuple[int, Load]]] = {True: [], False: []}
    for span, is_dirty, load in sorted(events, key=lambda event: event[0]):
        others = active[not is_dirty] = [e for e in active[not is_dirty] if e[0] >= span.first]
        for _, other in others:
            if other is not load and memory.may_overlap(load.operands[0], other.operands[0]):
                if _may_overlap(load, other):
                    seen.append(load if is_dirty else other)
        active[is_dirty].append((span.last, load))
    return seen
