"""The lifetime of a buffer: one span that covers every moment at which its bytes matter.

- It runs from the first access to the last, through any alias. Making a view is no access.
- A transfer lasts until its wait, and a microkernel until its fence.
- A buffer that is carried round a loop, or made outside one and used inside, lives for all of it.
- A buffer that escapes lives until it is freed, or to the end of the function.

On a Snitch cluster all cores meet at a barrier after each wait and each fence. A lifetime that
ends at one of those is thus over on every core before any of them begins a later one.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from pyqopt.analysis.aliases import BufferAliases, buffer_effects
from pyqopt.analysis.effects import Free
from pyqopt.analysis.liveness.in_flight import InFlight
from pyqopt.analysis.liveness.timeline import Span, Timeline, hull, overlaps_iterations
from pyqopt.ir import Block, Op, Value


class Lifetime(NamedTuple):
    span: Span
    """Empty for a buffer that is never accessed."""
    frees: list[Op]
    """The ops that may free the buffer."""
    instances: int | None
    """How many buffers of the op that makes it are in use at once; None if there is no telling.

    It is 2 if the innermost loop around the op hands each buffer on to the next iteration only.
    """


class BufferLiveness:
    """Lifetimes of the buffers made inside `root`; a snapshot, comparable within one instance."""

    def __init__(self, root: Op) -> None:
        self.aliases = BufferAliases(root)
        self.timeline = Timeline(root)
        self.in_flight = InFlight(self.timeline)

    def lifetime(self, buffer: Value) -> Lifetime:
        """For the result of an op that allocates."""
        maker, spans = buffer.op, self.timeline.spans
        assert maker is not None
        own_loops = self.timeline.loops_around(maker)
        values = self.aliases.derived(buffer)
        frees = self._users(values, freeing=True)
        escapes = self.aliases.escapes(buffer)
        accesses = [*self._users(values), *escapes]
        if not accesses:
            return Lifetime(Span(spans[maker].start, spans[maker].start), frees, 1)
        needed = [self._access_span(op, own_loops) for op in accesses]
        needed += [span for op in accesses for span in self.in_flight.spans_after(op)]
        if escapes:
            own_frees = [
                op for op in frees if op.parent is maker.parent and op.operands == [buffer]
            ]
            needed += [spans[own_frees[0]]] if own_frees else self._until_end(own_loops)
        carried = list(self._carried(values, maker)) if own_loops else []
        needed += [loop for loop, _ in carried]
        parallel = [op for op in own_loops if isinstance(op, Op) and overlaps_iterations(op)]
        needed += [spans[op] for op in parallel]
        if parallel or (own_loops and self._is_in_flight_too_long(maker, accesses)):
            return Lifetime(hull(needed), frees, None)
        return Lifetime(hull(needed), frees, self._instances(maker, buffer, carried))

    def _users(self, values: list[Value], freeing: bool = False) -> list[Op]:
        """The ops that access one of the values, or else those that free one."""
        users = {
            user: None
            for value in values
            for user in value.users
            for effect in buffer_effects(user)
            if effect.value is value and isinstance(effect, Free) == freeing
        }
        return list(users)

    def _access_span(self, op: Op, own_loops: dict[Op | Block, Span]) -> Span:
        """An access lasts for all of each loop that does not make the buffer anew."""
        loops = self.timeline.loops_around(op)
        return hull(
            [self.timeline.spans[op], *(loops[key] for key in loops if key not in own_loops)]
        )

    def _until_end(self, own_loops: dict[Op | Block, Span]) -> list[Span]:
        end = self.timeline.spans[self.timeline.root].end
        return [Span(end - 1, end), *own_loops.values()]

    def _carried(self, values: list[Value], maker: Op) -> Iterator[tuple[Span, Value]]:
        """Each loop around `maker` that carries its buffer, with the argument that gets it."""
        spans = self.timeline.spans
        for value in values:
            for op, target in self.aliases.flows_from(value):
                block = target.owner
                if isinstance(block, Block) and spans[block].start <= spans[op].start:
                    loop = self.timeline.loop_entered_at(block)
                    if loop.holds(spans[maker].start):
                        yield loop, target

    def _is_in_flight_too_long(self, maker: Op, accesses: list[Op]) -> bool:
        """Whether an access may be unfinished when the next buffer has been made and is used."""
        spans = self.timeline.spans
        made = spans[maker].start
        first_use = min((spans[op].start for op in accesses if spans[op].start > made), default=-1)
        return any(
            all(any(span.holds(time) for span in pending) for time in (made, first_use))
            for pending in map(self.in_flight.spans_after, accesses)
        )

    def _instances(self, maker: Op, buffer: Value, carried: list[tuple[Span, Value]]) -> int | None:
        own_loops = self.timeline.loops_around(maker)
        new = self.aliases.derived(buffer, without=[argument for _, argument in carried])
        count = 1
        for loop, argument in carried:
            old = self.aliases.derived(argument)
            if any(again == loop for again, _ in self._carried(old, maker)):
                return None
            old_uses, new_uses = (
                [op for op in self._users(group) if loop.holds(self.timeline.spans[op].start)]
                for group in (old, new)
            )
            if old_uses and new_uses:
                last = [self._access_span(op, own_loops) for op in old_uses]
                last += [span for op in old_uses for span in self.in_flight.spans_after(op)]
                if hull(last).end > hull(self._access_span(op, own_loops) for op in new_uses).start:
                    count = 2
        if count == 2 and {loop for loop, _ in carried} != {next(iter(own_loops.values()))}:
            return None
        return count
