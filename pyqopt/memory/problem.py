"""What the planner is given, and the check that every plan must pass."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple


class Buffer(NamedTuple):
    """`size` bytes at a multiple of `alignment`, live during the half-open `[start, end)`."""

    size: int
    start: int
    end: int
    alignment: int = 1

    @property
    def takes_space(self) -> bool:
        return self.size > 0 and self.start < self.end


class InvalidPlanError(Exception):
    """Offsets that overlap or are misaligned. From the planner, this is a bug in the planner."""


def align_up(offset: int, alignment: int) -> int:
    return offset + -offset % alignment


def bytes_used(buffers: Sequence[Buffer], offsets: Sequence[int]) -> int:
    return max((offset + b.size for b, offset in zip(buffers, offsets, strict=True)), default=0)


def lifetime_events(buffers: Sequence[Buffer]) -> list[tuple[int, bool, int]]:
    """(time, whether it is a start, buffer index) in time order; at one time, ends come first."""
    events = [(b.start, True, i) for i, b in enumerate(buffers) if b.takes_space]
    events += [(b.end, False, i) for i, b in enumerate(buffers) if b.takes_space]
    return sorted(events)


def live_peak(buffers: Sequence[Buffer]) -> tuple[int, tuple[int, ...]]:
    """The most bytes live at once, and the indices of the buffers live when that first happens."""
    live = peak = peak_time = 0
    for time, starts, index in lifetime_events(buffers):
        live += buffers[index].size if starts else -buffers[index].size
        if live > peak:
            peak, peak_time = live, time
    return peak, tuple(i for i, b in enumerate(buffers) if b.size and b.start <= peak_time < b.end)


def check_offsets(buffers: Sequence[Buffer], offsets: Sequence[int]) -> None:
    """Raise `InvalidPlanError` if an offset is misaligned or two live buffers share a byte."""
    for index, (buffer, offset) in enumerate(zip(buffers, offsets, strict=True)):
        if offset < 0 or offset % buffer.alignment:
            raise InvalidPlanError(
                f"buffer {index} is at offset {offset}, "
                f"which is not a non-negative multiple of {buffer.alignment}"
            )
    live: list[tuple[int, int]] = []  # (offset, index), sorted: only neighbours can collide
    for time, starts, index in lifetime_events(buffers):
        position = bisect_left(live, (offsets[index], index))
        if not starts:
            del live[position]
            continue
        live.insert(position, (offsets[index], index))
        nearby = live[max(position - 1, 0) : position + 2]
        for (low_offset, low), (high_offset, high) in pairwise(nearby):
            if low_offset + buffers[low].size > high_offset:
                raise InvalidPlanError(
                    f"buffers {low} and {high} share byte {high_offset} at time {time}"
                )
