"""The tile sizes and loop orders that are worth estimating."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product
from math import prod

from pyqopt.dialects.quidditch_snitch import LoweringConfig
from pyqopt.passes.snitch.configure.model import Estimate, Workload

_MOST_TILINGS = 1000
_MOST_PARTS = 32
_LARGEST_DIVISOR_TRIED = 4096


def tile_sizes(size: int, cores: int) -> list[int]:
    """Ascending: divisors, and for a few numbers of parts, the multiple of `cores` that covers."""
    small = [n for n in range(1, min(size, _LARGEST_DIVISOR_TRIED) + 1) if size % n == 0]
    shares = [-(-size // (parts * cores)) for parts in range(2, _MOST_PARTS)]
    doublings = [1 << power for power in range(size.bit_length())]
    found = {*small, *(size // n for n in small), *(n * cores for n in shares + doublings)}
    return sorted(n for n in found if n <= size)


def thinned(options: Sequence[list[int]], sizes: Sequence[int], most: int) -> list[list[int]]:
    """Drop the sizes that are closest to a neighbour until at most `most` combinations remain.

    The ends of each list stay, and divisors are the last to go.
    """
    kept = [list(each) for each in options]
    while prod(map(len, kept)) > most:
        loop = max(range(len(kept)), key=lambda n: len(kept[n]))
        each = kept[loop]
        if len(each) <= 2:
            # So many loops that only the ends are left: the outer ones get the least.
            next(n for n in kept if len(n) == 2).pop()
            continue

        def gap(index: int, each: list[int] = each, size: int = sizes[loop]) -> float:
            return each[index + 1] / each[index - 1] * (1 if size % each[index] else 1.5)

        del each[min(range(1, len(each) - 1), key=gap)]
    return kept


def keeps_order(workload: Workload, tiles: Sequence[int]) -> bool:
    """Whether each result still gets its terms in the old order, unless that cannot matter."""
    serial = [n for n, size in enumerate(workload.sizes) if size > 1 and n not in workload.threaded]
    return workload.may_reorder or all(
        tiles[outer] == 1 for outer, inner in pairwise(serial) if tiles[inner]
    )


def _configs(workload: Workload) -> Iterator[LoweringConfig]:
    sizes = workload.sizes
    options = [
        tile_sizes(size, workload.cores) if loop in workload.tileable else [size]
        for loop, size in enumerate(sizes)
    ]
    parallel = workload.threaded
    serial = tuple(loop for loop in range(len(sizes)) if loop not in parallel)
    for choice in product(*thinned(options, sizes, _MOST_TILINGS)):
        tiles = tuple(0 if tile == size else tile for tile, size in zip(choice, sizes, strict=True))
        if any(tiles) and keeps_order(workload, tiles):
            orders = [parallel + serial, serial + parallel]
            distinct = {tuple(loop for loop in order if tiles[loop]): order for order in orders}
            for order, dual_buffer in product(distinct.values(), (True, False)):
                yield LoweringConfig((), tiles, order, dual_buffer)


@lru_cache(maxsize=256)
def best_configs(workload: Workload) -> list[tuple[Estimate, LoweringConfig]]:
    """The tilings that no other beats in both time and bytes, fastest first."""
    front: list[tuple[Estimate, LoweringConfig]] = []
    for entry in sorted((workload.estimate(config), config) for config in _configs(workload)):
        if not front or entry[0].l1_bytes < front[-1][0].l1_bytes:
            front.append(entry)
    return front
