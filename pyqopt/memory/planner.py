"""Give buffers offsets in one arena, so that buffers live at the same time share no byte."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import gcd
from typing import NamedTuple

from pyqopt.memory.greedy import place_greedily, place_in_program_order
from pyqopt.memory.problem import (
    Buffer,
    align_up,
    bytes_used,
    check_offsets,
    lifetime_events,
    live_peak,
)
from pyqopt.memory.search import Budget, search_offsets
from pyqopt.memory.sections import Part, split_into_parts
from pyqopt.memory.sweep import sweep_offsets

DEFAULT_SEARCH_STEPS = 90_000_000
#: Shrinking a plan that fits is optional, so it gets only this fraction of the steps.
_SHRINK_SHARE = 100
#: Up to this many buffers the smallest plan is promised, so shrinking may use all the steps.
_TINY_PART = 8


class Plan(NamedTuple):
    """Checked offsets, one for each buffer. They are valid even if they exceed the limit."""

    offsets: tuple[int, ...]
    bytes_used: int
    peak_live_bytes: int
    #: Indices of the buffers that are live when the peak is first reached.
    live_at_peak: tuple[int, ...]
    limit: int | None
    #: The plan does not fit and the search ran out of steps: one that fits may exist.
    gave_up: bool

    @property
    def fits(self) -> bool:
        return self.limit is None or self.bytes_used <= self.limit


def plan_offsets(
    buffers: Sequence[Buffer], limit: int | None = None, search_steps: int = DEFAULT_SEARCH_STEPS
) -> Plan:
    """Plan `buffers`, given in program order. The same arguments always give the same plan."""
    for index, buffer in enumerate(buffers):
        if buffer.size < 0 or buffer.alignment < 1 or buffer.end < buffer.start:
            raise ValueError(
                f"buffer {index} needs size >= 0, alignment >= 1 and start <= end, got {buffer}"
            )
    bound = _lower_bound(buffers)
    offsets, gave_up = place_in_program_order(buffers), False
    if bytes_used(buffers, offsets) > bound:
        packed, gave_up = _pack(buffers, bound, limit, search_steps)
        if bytes_used(buffers, packed) < bytes_used(buffers, offsets):
            offsets = packed
    check_offsets(buffers, offsets)
    plan = Plan(tuple(offsets), bytes_used(buffers, offsets), *live_peak(buffers), limit, gave_up)
    return plan._replace(gave_up=False) if plan.fits else plan


def _lower_bound(buffers: Sequence[Buffer]) -> int:
    """The peak of live bytes, with the padding that all but the topmost buffer must have."""
    granule = gcd(*(b.alignment for b in buffers if b.takes_space))
    bound = max((b.size for b in buffers), default=0)
    padded_bytes = 0
    live_with_padding: Counter[int] = Counter()
    for _, starts, index in lifetime_events(buffers):
        size = buffers[index].size
        padded, change = align_up(size, granule), 1 if starts else -1
        padded_bytes += change * padded
        live_with_padding[padded - size] += change
        if padded_bytes > bound:
            most_padding = max(padding for padding, live in live_with_padding.items() if live)
            bound = max(bound, padded_bytes - most_padding)
    return bound


class _Placement:
    """The best offsets known for one part."""

    def __init__(self, part: Part, good_enough: int) -> None:
        self.part = part
        self.offsets = place_greedily(part.buffers, good_enough - part.base)
        self.gave_up = False

    @property
    def top(self) -> int:
        return self.part.base + bytes_used(self.part.buffers, self.offsets)

    def search_within(self, top: int, budget: Budget) -> bool:
        offsets, self.gave_up = search_offsets(self.part.buffers, top - self.part.base, budget)
        self.offsets = offsets or self.offsets
        return offsets is not None

    def sweep_within(self, top: int, budget: Budget) -> bool:
        offsets = sweep_offsets(self.part.buffers, top - self.part.base, budget)
        self.offsets = offsets or self.offsets
        return offsets is not None

    def shrink(self, goal: int, fit_within: Callable[[int, Budget], bool], budget: Budget) -> None:
        """Try the goal, which can mostly be met, then bisect. Stopping early keeps any gain."""
        low = target = goal
        while low < self.top and budget.steps > 0:
            # A target that is just too low must leave steps for the others.
            share = Budget(steps := (budget.steps + 1) // 2)
            if not fit_within(target, share):
                low = target + 1
            budget.steps -= steps - share.steps
            target = (low + self.top - 1) // 2


def _pack(
    buffers: Sequence[Buffer], bound: int, limit: int | None, search_steps: int
) -> tuple[list[int], bool]:
    """Offsets that reuse space, and whether the search for a fit ran out of steps."""
    offsets, parts = split_into_parts(buffers)
    placements = sorted((_Placement(part, bound) for part in parts), key=lambda p: -p.top)
    # Only the highest part counts: one that is stuck sets the goal for all the others.
    goal, sweep_budget = bound, Budget(search_steps // _SHRINK_SHARE)
    for placement in placements:
        placement.shrink(goal, placement.sweep_within, sweep_budget)
        goal = max(goal, placement.top)

    placements.sort(key=lambda p: -p.top)
    budget = Budget(search_steps if limit is None or bound <= limit else 0)
    gave_up = False
    for placement in placements:
        if limit is not None and bound <= limit < placement.top:
            if not placement.search_within(limit, budget):
                gave_up = placement.gave_up
                break

    goal, shrink_budget = bound, Budget(min(budget.steps, search_steps // _SHRINK_SHARE))
    for placement in placements:
        is_tiny = len(placement.offsets) <= _TINY_PART
        placement.shrink(goal, placement.search_within, budget if is_tiny else shrink_budget)
        goal = max(goal, placement.top)
        for index, offset in zip(placement.part.indices, placement.offsets, strict=True):
            offsets[index] = placement.part.base + offset
    return offsets, gave_up
