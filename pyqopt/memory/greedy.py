"""Placements that never take a choice back."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import chain, compress, count, repeat
from math import gcd
from operator import ge, sub

from pyqopt.memory.problem import Buffer, align_up, bytes_used

_ORDERS: tuple[Callable[[Buffer], tuple[int, ...]], ...] = (
    lambda b: (-b.size, b.start - b.end),
    lambda b: (b.start - b.end, -b.size),
    lambda b: (-b.alignment, b.size * (b.start - b.end)),
)
#: Beyond this many buffers, further orders cost seconds.
_MOST_BUFFERS_TO_REORDER = 2000


def place_in_program_order(buffers: Sequence[Buffer]) -> list[int]:
    """Each buffer after the one before it, sharing nothing."""
    offsets = []
    top = 0
    for buffer in buffers:
        offset = align_up(top, buffer.alignment) if buffer.size else 0
        offsets.append(offset)
        top = max(top, offset + buffer.size)
    return offsets


def place_greedily(buffers: Sequence[Buffer], good_enough: int) -> list[int]:
    """The best first-fit placement over a few orders. Time must be compressed."""
    # Padding that no buffer could use is claimed too, so that neighbouring ranges merge.
    granule = gcd(*(b.alignment for b in buffers))
    padded = [b._replace(size=align_up(b.size, granule)) for b in buffers]
    placements = []
    for order in _ORDERS if len(buffers) <= _MOST_BUFFERS_TO_REORDER else _ORDERS[:1]:
        placements.append(_first_fit(padded, order))
        if bytes_used(buffers, placements[-1]) <= good_enough:
            break
    return min(placements, key=lambda offsets: bytes_used(buffers, offsets))


def _first_fit(buffers: Sequence[Buffer], order: Callable[[Buffer], tuple[int, ...]]) -> list[int]:
    occupancy = _Occupancy(max(b.end for b in buffers))
    offsets = [0] * len(buffers)
    for index in sorted(range(len(buffers)), key=lambda i: order(buffers[i])):
        offsets[index] = occupancy.claim_lowest_gap(buffers[index])
    return offsets


class _Occupancy:
    """Taken addresses over time, as a segment tree, so that no step looks at every buffer.

    A set of addresses is the sorted list of its boundaries: [low, high, low, high, ...].
    """

    def __init__(self, sections: int) -> None:
        self._first_leaf = 1 << sections.bit_length()
        self._taken_throughout: list[list[int]] = [[] for _ in range(2 * self._first_leaf)]
        self._taken_sometime: list[list[int]] = [[] for _ in range(2 * self._first_leaf)]

    def claim_lowest_gap(self, buffer: Buffer) -> int:
        covered, ancestors = self._nodes(buffer)
        obstacles = [self._taken_sometime[node] for node in covered]
        obstacles += [self._taken_throughout[node] for node in ancestors]
        offset = _lowest_gap(obstacles, buffer)
        for node in covered:
            _add_range(self._taken_throughout[node], offset, offset + buffer.size)
        for node in (*covered, *ancestors):
            _add_range(self._taken_sometime[node], offset, offset + buffer.size)
        return offset

    def _nodes(self, buffer: Buffer) -> tuple[list[int], set[int]]:
        """The nodes that tile the buffer's lifetime, and all nodes above them."""
        covered = []
        left, right = buffer.start + self._first_leaf, buffer.end + self._first_leaf
        while left < right:
            if left & 1:
                covered.append(left)
            if right & 1:
                covered.append(right - 1)
            left, right = (left + 1) >> 1, right >> 1
        ancestors = set()
        for node in covered:
            parent = node >> 1
            while parent and parent not in ancestors:
                ancestors.add(parent)
                parent >>= 1
        return covered, ancestors


def _lowest_gap(obstacles: list[list[int]], buffer: Buffer) -> int:
    boundaries = list(chain.from_iterable(obstacles))
    # Sorted apart, the n-th high and the next low enclose a gap exactly if they are in order.
    gap_starts, gap_ends = [0, *sorted(boundaries[1::2])], sorted(boundaries[::2])
    wide_enough = map(ge, map(sub, gap_ends, gap_starts), repeat(buffer.size))
    for gap in compress(count(), wide_enough):
        offset = align_up(gap_starts[gap], buffer.alignment)
        if offset + buffer.size <= gap_ends[gap]:
            return offset
    return align_up(gap_starts[-1], buffer.alignment)


def _add_range(taken: list[int], low: int, high: int) -> None:
    first, last = bisect_left(taken, low), bisect_right(taken, high)
    # An odd position lies within or against a taken range, which absorbs that boundary.
    taken[first:last] = [low] * (1 - first % 2) + [high] * (1 - last % 2)
