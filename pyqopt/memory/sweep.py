"""A quick, incomplete search for long problems in which few buffers are live at once.

Buffers are placed in time order, each against one side of a gap, so a chain of layers alternates
between the two ends of the arena. What can follow depends only on where the live buffers lie, so
no such arrangement is tried twice, and the time grows in step with the length.
"""

from collections.abc import Iterator, Sequence
from math import inf

from pyqopt.memory.problem import Buffer, align_up
from pyqopt.memory.search import Budget

#: The offset, the top and the end of the lifetime of each live buffer, from the lowest up.
_Live = tuple[tuple[int, int, int], ...]

#: What a node costs for each live buffer, in the steps of the complete search.
_STEPS_PER_LIVE_BUFFER = 6
#: If it takes more than this many nodes to place one more buffer, the sweep is stuck.
_PATIENCE = 2000


def sweep_offsets(buffers: Sequence[Buffer], capacity: int, budget: Budget) -> list[int] | None:
    """Offsets within `capacity` bytes. None does not mean that there are none."""
    order = sorted(range(len(buffers)), key=lambda i: (buffers[i].start, -buffers[i].end))
    offsets = [0] * len(buffers)
    seen: set[tuple[int, _Live]] = set()
    path: list[tuple[_Live, Iterator[int]]] = [((), _places(buffers[order[0]], (), capacity))]
    deepest, patience = 0, _PATIENCE
    while path and patience and budget.steps > 0:
        depth, (live, places) = len(path), path[-1]
        offset = next(places, None)
        if offset is None:
            path.pop()
            continue
        index = order[depth - 1]
        offsets[index] = offset
        if depth == len(buffers):
            return offsets
        buffer, following = buffers[index], buffers[order[depth]]
        placed = (*live, (offset, offset + buffer.size, buffer.end))
        live = tuple(sorted(each for each in placed if each[2] > following.start))
        budget.steps -= _STEPS_PER_LIVE_BUFFER * len(placed)
        deepest, patience = (depth, _PATIENCE) if depth > deepest else (deepest, patience - 1)
        if (depth, live) not in seen:
            seen.add((depth, live))
            path.append((live, _places(following, live, capacity)))
    return None


def _places(buffer: Buffer, live: _Live, capacity: int) -> Iterator[int]:
    """First against what stays longest, a wall best of all, so that free space stays whole."""
    places: list[tuple[float, int]] = []
    low, below_ends = 0, inf
    for high, top, above_ends in (*live, (capacity, capacity, inf)):
        lowest, highest = align_up(low, buffer.alignment), high - buffer.size
        if lowest <= highest:
            places += [(-below_ends, lowest), (-above_ends, highest - highest % buffer.alignment)]
        low, below_ends = top, above_ends
    return iter(dict.fromkeys(offset for _, offset in sorted(places)))
