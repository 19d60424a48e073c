"""Sets of tensors that may share a buffer, each with its reads and its in-place writes."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Iterator
from itertools import count

from pyqopt.ir import Use, Value

Access = tuple[int, int, int, Use]
"""The first and last moment that matter to a read or write, a tie-breaker, and the operand."""

_serials = count()


class Accesses:
    """Intervals that can be searched by overlap, so that a long chain is not checked pairwise.

    They are grouped by their length's order of magnitude, which bounds how far back to look.
    """

    __slots__ = ("_by_reach", "size")

    def __init__(self) -> None:
        self._by_reach: dict[int, list[Access]] = {}
        self.size = 0

    def add(self, first: int, last: int, use: Use) -> None:
        reach = 16 << ((last - first) >> 4).bit_length()
        insort(self._by_reach.setdefault(reach, []), (first, last, next(_serials), use))
        self.size += 1

    def absorb(self, other: Accesses) -> None:
        for reach, accesses in other._by_reach.items():
            group = self._by_reach.setdefault(reach, [])
            for access in accesses:
                insort(group, access)
        self.size += other.size

    def __iter__(self) -> Iterator[Access]:
        for group in self._by_reach.values():
            yield from group

    def overlapping(self, first: int, last: int) -> Iterator[Use]:
        for reach, group in self._by_reach.items():
            end = bisect_left(group, (last + 1,))
            for position in range(bisect_left(group, (first - reach,)), end):
                if group[position][1] >= first:
                    yield group[position][3]


def overlapping_pairs(reads: Accesses, writes: Accesses) -> Iterator[tuple[Use, Use]]:
    if reads.size <= writes.size:
        for first, last, _, read in reads:
            for write in writes.overlapping(first, last):
                yield read, write
    else:
        for first, last, _, write in writes:
            for read in reads.overlapping(first, last):
                yield read, write


class AliasSet:
    __slots__ = ("is_read", "racing_write", "read_only", "reads", "values", "writes")

    def __init__(self, value: Value, is_writable: bool) -> None:
        self.values = [value]
        self.read_only = [] if is_writable else [value]
        self.is_read = False
        self.reads = Accesses()
        """Leaves out the reads of undefined contents, which conflict with nothing."""
        self.writes = Accesses()
        self.racing_write: Use | None = None
        """A write that many threads would make to one buffer."""

    @property
    def weight(self) -> int:
        return len(self.values) + self.reads.size + self.writes.size

    def absorb(self, other: AliasSet) -> None:
        self.values += other.values
        self.read_only += other.read_only
        self.is_read |= other.is_read
        self.reads.absorb(other.reads)
        self.writes.absorb(other.writes)
        self.racing_write = self.racing_write or other.racing_write
