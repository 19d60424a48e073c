"""The state of the search: buffers are stacked from address 0 up, leaving a skyline.

Sets of buffers and sets of sections are integers used as bit masks.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import gcd
from operator import or_, xor
from typing import NamedTuple

from pyqopt.memory.problem import Buffer, align_up
from pyqopt.memory.sections import section_loads


def members(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def section_range(start: int, end: int) -> int:
    return (1 << end) - (1 << start)


class Valley(NamedTuple):
    """Sections `[start, end)` at one height, with higher ground or a wall on either side."""

    start: int
    end: int
    height: int
    left_height: int
    right_height: int
    #: The valley and the neighbours that bound it: all that a conclusion about it depends on.
    context: int


class Skyline:
    """Which buffers are placed, and up to which address each section is decided."""

    def __init__(self, buffers: Sequence[Buffer], capacity: int) -> None:
        # No buffer can start inside a granule, so sizes may as well fill theirs.
        granule = gcd(*(b.alignment for b in buffers))
        self.buffers = [b._replace(size=align_up(b.size, granule)) for b in buffers]
        self.capacity = align_up(capacity, granule)
        self.unplaced = (1 << len(buffers)) - 1
        self.unplaced_bytes = section_loads(self.buffers)
        self.heights = [0] * (len(self.unplaced_bytes) + 1)
        self.offsets = [0] * len(buffers)

        starting, ending = [0] * len(self.heights), [0] * len(self.heights)
        self._with_alignment: dict[int, int] = {}
        for index, (_, start, end, alignment) in enumerate(buffers):
            starting[start] |= 1 << index
            ending[end] |= 1 << index
            if alignment > granule:
                others = self._with_alignment.get(alignment, 0)
                self._with_alignment[alignment] = others | 1 << index
        self.live_in: list[int] = list(accumulate(map(xor, starting, ending), xor))
        self._entering = [live & ~new for live, new in zip(self.live_in, starting, strict=True)]
        self._starting_from: list[int] = list(accumulate(reversed(starting), or_))[::-1]
        self._ending_by: list[int] = list(accumulate(ending, or_))

    def within(self, valley: Valley) -> int:
        """The unplaced buffers whose whole lifetime lies in the valley."""
        return self._starting_from[valley.start] & self._ending_by[valley.end] & self.unplaced

    def disjoint_from(self, buffer: Buffer) -> int:
        return self._starting_from[buffer.end] | self._ending_by[buffer.start]

    def split_by_alignment(self, buffers: int, height: int) -> tuple[int, int]:
        """Those of `buffers` that may start at `height`, and the first offset for any other."""
        next_offset = self.capacity + 1
        for alignment, group in self._with_alignment.items():
            if height % alignment and buffers & group:
                buffers &= ~group
                next_offset = min(next_offset, align_up(height, alignment))
        return buffers, next_offset

    def valleys(self) -> list[Valley]:
        """The valleys of the earliest group of sections that unplaced buffers tie together."""
        heights, entering, unplaced = self.heights, self._entering, self.unplaced
        wall = self.capacity + 1
        first = start = next(s for s, load in enumerate(self.unplaced_bytes) if load)
        valleys = []
        left = wall
        while True:
            height, end = heights[start], start + 1
            while heights[end] == height and entering[end] & unplaced:
                end += 1
            continues = bool(entering[end] & unplaced)
            right = heights[end] if continues else wall
            if left > height < right:
                context = section_range(max(start - 1, first), end + continues)
                valleys.append(Valley(start, end, height, left, right, context))
            if not continues:
                return valleys
            left, start = height, end

    def level(self, start: int, end: int, height: int) -> None:
        self.heights[start:end] = [height] * (end - start)

    def place(self, index: int, offset: int) -> None:
        size, start, end, _ = self.buffers[index]
        self.offsets[index] = offset
        self.unplaced ^= 1 << index
        self.unplaced_bytes[start:end] = [load - size for load in self.unplaced_bytes[start:end]]
        self.level(start, end, offset + size)

    def take_back(self, index: int) -> None:
        size, start, end, _ = self.buffers[index]
        self.unplaced ^= 1 << index
        self.unplaced_bytes[start:end] = [load + size for load in self.unplaced_bytes[start:end]]
        self.level(start, end, self.offsets[index])
