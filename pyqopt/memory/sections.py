"""Simplify a problem without changing its solutions: compress time, split it into parts."""

from collections.abc import Sequence
from math import lcm
from typing import NamedTuple

from pyqopt.memory.problem import Buffer, lifetime_events

#: Each round looks at every buffer left, so deeply nested lifetimes would take quadratic time.
_MOST_SPLITTING_ROUNDS = 16


def compress_time(buffers: Sequence[Buffer]) -> list[Buffer]:
    """Renumber time in sections: one for each maximal set of buffers that are live together.

    Overlaps are unchanged, and how finely the caller counts time no longer shows.
    Buffers that take no space are left as they are.
    """
    starts = [0] * len(buffers)
    compressed = list(buffers)
    closed_sections = 0
    growing = False
    for _, is_start, index in lifetime_events(buffers):
        if is_start:
            starts[index] = closed_sections
        else:
            closed_sections += growing
            buffer = buffers[index]
            compressed[index] = Buffer(
                buffer.size, starts[index], closed_sections, buffer.alignment
            )
        growing = is_start
    return compressed


def section_loads(buffers: Sequence[Buffer]) -> list[int]:
    """The live bytes in each section, for buffers whose time is compressed."""
    loads = [0] * (max(b.end for b in buffers) + 1)
    for buffer in buffers:
        loads[buffer.start] += buffer.size
        loads[buffer.end] -= buffer.size
    for section in range(1, len(loads)):
        loads[section] += loads[section - 1]
    return loads[:-1]


class Part(NamedTuple):
    """Buffers that can be planned alone, in the addresses from `base` up."""

    base: int
    indices: list[int]
    buffers: list[Buffer]


def split_into_parts(buffers: Sequence[Buffer]) -> tuple[list[int], list[Part]]:
    """Offsets for the buffers that need no planning, and independent parts holding the rest.

    A buffer that is live throughout its part can go to the bottom of any plan, provided that
    lifting the others by its size keeps them aligned. Without it, the part may fall apart again.
    Each part is in compressed time and in an order that does not depend on the caller's.
    """
    buffers = compress_time(buffers)
    offsets = [0] * len(buffers)
    parts = []
    spacious = sorted((i for i, b in enumerate(buffers) if b.takes_space), key=buffers.__getitem__)
    pending = [(0, spacious, _MOST_SPLITTING_ROUNDS)]
    while pending:
        base, indices, rounds_left = pending.pop()
        for group in _overlapping_groups(buffers, indices):
            last_start = max(buffers[i].start for i in group)
            first_end = min(buffers[i].end for i in group)
            alignment = lcm(*{buffers[i].alignment for i in group})
            top, rest = base, []
            for index in group:
                size, start, end, _ = buffers[index]
                if rounds_left and start < first_end and end > last_start and size % alignment == 0:
                    offsets[index] = top
                    top += size
                else:
                    rest.append(index)
            if top > base:
                pending.append((top, rest, rounds_left - 1))
            else:
                compressed = compress_time([buffers[i] for i in rest])
                ordered = sorted(zip(compressed, rest, strict=True))
                parts.append(Part(base, [i for _, i in ordered], [b for b, _ in ordered]))
    return offsets, parts


def _overlapping_groups(buffers: Sequence[Buffer], indices: list[int]) -> list[list[int]]:
    groups: list[list[int]] = []
    group_end = 0
    for index in sorted(indices, key=lambda i: buffers[i].start):
        buffer = buffers[index]
        if not groups or buffer.start >= group_end:
            groups.append([])
            group_end = buffer.end
        groups[-1].append(index)
        group_end = max(group_end, buffer.end)
    return groups
