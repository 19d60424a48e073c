"""A complete search for offsets within a capacity, bounded in steps.

Only plans in which no buffer could move down are visited; if any plan fits, one of those does.
Each decision takes one section at the bottom of a valley of the skyline, and chooses the buffer
that starts there, or none. A dead end yields a *conflict*: the sections whose state caused it.
Decisions that touched none of them are not revisited. Sections that often cause dead ends gain
weight, and are decided earlier after the next restart.
"""

from collections.abc import Generator, Iterator, Sequence
from random import Random
from typing import NamedTuple

from pyqopt.memory.problem import Buffer, align_up
from pyqopt.memory.skyline import Skyline, Valley, members, section_range

#: The conflict of a branch that placed every buffer. Any other names at least one section.
_SOLVED = 0
#: What a node costs beyond the sections and buffers it looks at, one step each.
_STEPS_PER_NODE = 60
#: Bit masks slow down as they grow: each so many buffers add the cost of a step again.
_BUFFERS_PER_STEP = 1000
#: The shortest run between restarts, in nodes for each buffer.
_NODES_PER_BUFFER = 3
#: The share of the weight that a section has gained that it keeps at a restart.
_WEIGHT_KEPT_AT_RESTART = 0.7
#: A restart raises each buffer's priority by a random fraction of up to this much.
_ORDER_NOISE = 0.3
#: Up to this many buffers, the same state recurs often enough to remember dead ends.
_MOST_BUFFERS_TO_MEMOIZE = 16

#: A node yields the buffers banned in a child, is sent that child's conflict, and returns its own.
_Node = Generator[int, int, int]


class Budget:
    """Steps left to spend, shared by successive searches."""

    def __init__(self, steps: int) -> None:
        self.steps = steps


class Outcome(NamedTuple):
    """Offsets; or none, because none exist or because the search `gave_up`."""

    offsets: list[int] | None
    gave_up: bool = False


def search_offsets(buffers: Sequence[Buffer], capacity: int, budget: Budget) -> Outcome:
    """Place buffers, whose time is compressed, within `capacity` bytes."""
    return _Search(buffers, capacity, budget).run()


def _luby_sequence() -> Iterator[int]:
    """1, 1, 2, 1, 1, 2, 4, ...: mostly short runs, yet some run is long enough to finish."""
    count = length = 1
    while True:
        yield length
        count, length = (count + 1, 1) if count & -count == length else (count, 2 * length)


class _Choice(NamedTuple):
    """What can start at the bottom of one section of a valley."""

    valley: Valley
    candidates: int
    may_stay_empty: bool


class _Search:
    def __init__(self, buffers: Sequence[Buffer], capacity: int, budget: Budget) -> None:
        self.buffers = buffers
        self.capacity = capacity
        self.budget = budget
        self.step_cost = 1 + len(buffers) // _BUFFERS_PER_STEP
        self.skyline = Skyline(buffers, capacity)
        self.weights = [1.0] * len(self.skyline.heights)
        self.dead_ends: dict[tuple[int, ...], int] = {}
        # Only `random()` is drawn from: Python keeps its sequence the same across versions.
        self.random = Random(0).random
        self.priorities: list[float] = []
        self.prefer_snug = False

    def run(self) -> Outcome:
        if max(self.skyline.unplaced_bytes) > self.skyline.capacity:
            return Outcome(None)
        run_lengths = _luby_sequence()
        while self.budget.steps > 0:
            self._restart()
            conflict = self._descend(next(run_lengths) * _NODES_PER_BUFFER * len(self.buffers))
            if conflict is not None:
                return Outcome(self.skyline.offsets if conflict == _SOLVED else None)
        return Outcome(None, gave_up=True)

    def _restart(self) -> None:
        """Clear the skyline and draw a new order: by size, by lifetime or by their product."""
        self._spend(10 * len(self.buffers))
        self.skyline = Skyline(self.buffers, self.capacity)
        self.weights = [1 + (weight - 1) * _WEIGHT_KEPT_AT_RESTART for weight in self.weights]
        self.prefer_snug = self.random() < 0.5
        size_power, lifetime_power = ((1, 0), (0, 1), (1, 1))[int(3 * self.random())]
        self.priorities = [
            b.size**size_power
            * (b.end - b.start) ** lifetime_power
            * (1 + _ORDER_NOISE * self.random())
            for b in self.buffers
        ]

    def _spend(self, steps: int) -> None:
        self.budget.steps -= steps * self.step_cost

    def _descend(self, nodes: int) -> int | None:
        """The root's conflict, or None if stopped early. The path outgrows Python's own stack."""
        path = [self._visit(0)]
        conflict: int | None = None
        while path and nodes and self.budget.steps > 0:
            try:
                banned = next(path[-1]) if conflict is None else path[-1].send(conflict)
            except StopIteration as finished:
                path.pop()
                conflict = finished.value
            else:
                if not self.skyline.unplaced:
                    return _SOLVED
                path.append(self._visit(banned))
                conflict = None
                nodes -= 1
        return None if path else conflict

    def _visit(self, banned: int) -> _Node:
        """`banned` buffers were passed over where they could rest: they need a new one below."""
        if len(self.buffers) > _MOST_BUFFERS_TO_MEMOIZE:
            return self._expand(banned)
        return self._expand_once(banned)

    def _expand_once(self, banned: int) -> _Node:
        state = (banned, self.skyline.unplaced, *self.skyline.heights)
        self._spend(len(state))
        if state not in self.dead_ends:
            self.dead_ends[state] = yield from self._expand(banned)
        return self.dead_ends[state]

    def _expand(self, banned: int) -> _Node:
        """Branch on the section with the fewest options for its weight, the fullest on a tie."""
        skyline, weights = self.skyline, self.weights
        loads, live_in = skyline.unplaced_bytes, skyline.live_in
        self._spend(_STEPS_PER_NODE + len(loads) // 2)
        best: tuple[float, int, _Choice] | None = None
        for valley in skyline.valleys():
            start, end, height, left, right, context = valley
            ready, next_offset = skyline.split_by_alignment(
                skyline.within(valley) & ~banned, height
            )
            next_height = min(left, right, next_offset)
            self._spend(end - start + 2 * ready.bit_count())
            if not ready:
                return (yield from self._flood(valley, next_height, banned))
            # A section left empty here stays empty up to the lowest thing a buffer could rest on.
            smallest = min(skyline.buffers[index].size for index in members(ready))
            room_if_empty = skyline.capacity - min(next_height, height + smallest)
            for section in range(start, end):
                candidates = ready & live_in[section]
                may_stay_empty = loads[section] <= room_if_empty
                if candidates:
                    score = (candidates.bit_count() + may_stay_empty - 1) / weights[section]
                    slack = skyline.capacity - height - loads[section]
                    if best is None or score < best[0] or (score == best[0] and slack < best[1]):
                        best = score, slack, _Choice(valley, candidates, may_stay_empty)
                elif not may_stay_empty:
                    weights[section] += 1
                    return context
        assert best is not None, "the lowest section is in a valley"
        return (yield from self._branch(best[2], banned))

    def _flood(self, valley: Valley, height: int, banned: int) -> _Node:
        """Give up the space of a valley, in which nothing can start, up to `height`."""
        skyline = self.skyline
        loads = skyline.unplaced_bytes[valley.start : valley.end]
        if height + max(loads) > skyline.capacity:
            self.weights[valley.start + loads.index(max(loads))] += 1
            return valley.context
        within = skyline.within(valley)
        self._spend(2 * within.bit_count())
        for index in members(within):
            size, _, _, alignment = skyline.buffers[index]
            if align_up(valley.height, alignment) + size <= height:
                return valley.context  # This buffer could move down into the space given up.
        skyline.level(valley.start, valley.end, height)
        conflict = yield banned
        skyline.level(valley.start, valley.end, valley.height)
        if conflict & section_range(valley.start, valley.end):
            return conflict | valley.context
        return conflict

    def _branch(self, choice: _Choice, banned: int) -> _Node:
        skyline, valley = self.skyline, choice.valley
        conflicts = valley.context
        tried = set()
        for index in self._most_promising_first(choice):
            buffer = self.buffers[index]
            if valley.height + buffer.size > self.capacity:
                return valley.context
            if buffer in tried:
                continue
            tried.add(buffer)
            self._spend(buffer.end - buffer.start)
            skyline.place(index, valley.height)
            conflict = yield banned & skyline.disjoint_from(buffer)
            skyline.take_back(index)
            if not conflict & section_range(buffer.start, buffer.end):
                return conflict
            conflicts |= conflict
        if choice.may_stay_empty:
            conflicts |= yield banned | choice.candidates
        return conflicts

    def _most_promising_first(self, choice: _Choice) -> list[int]:
        valley = choice.valley

        def promise(index: int) -> tuple[int, float]:
            """A snug buffer reaches a side of the valley; better still, it ends level with it."""
            size, start, end, _ = self.skyline.buffers[index]
            top = valley.height + size
            left = (start == valley.start) * (1 + (top == valley.left_height))
            right = (end == valley.end) * (1 + (top == valley.right_height))
            return (left + right) * self.prefer_snug, self.priorities[index]

        self._spend(4 * choice.candidates.bit_count())
        return sorted(members(choice.candidates), key=promise, reverse=True)
