"""Step 3: cut the range of each symbol into buckets, one for each size that gets a clone."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from pyqopt.passes.specialize.declarations import Symbol
from pyqopt.passes.specialize.extents import Extent


class Bucket(NamedTuple):
    """The sizes from `least` to `target`, which are all padded to `target`."""

    least: int
    target: int

    @property
    def is_exact(self) -> bool:
        return self.least == self.target


Choice = Mapping[str, Bucket]
"""A bucket for each of some symbols, in name order."""


def buckets_of(symbol: Symbol) -> list[Bucket]:
    targets = sorted({symbol.min, *symbol.optimal, symbol.max})
    starts = [symbol.min, *(target + 1 for target in targets)]
    return list(map(Bucket, starts, targets))


def cost(names: Iterable[str], symbols: Mapping[str, Symbol]) -> int:
    """How many clones a block with these symbols needs."""
    return math.prod(len(buckets_of(symbols[name])) for name in names)


def combinations(names: Iterable[str], symbols: Mapping[str, Symbol]) -> Iterator[Choice]:
    """Every choice of buckets; the last name varies fastest."""
    ordered = sorted(names)
    for buckets in itertools.product(*(buckets_of(symbols[name]) for name in ordered)):
        yield dict(zip(ordered, buckets, strict=True))


def targets_in(choice: Choice) -> dict[str, int]:
    return {name: bucket.target for name, bucket in choice.items()}


def has_tail(extent: Extent | None, choice: Choice) -> bool:
    """Whether the true size may be less than the size at the targets."""
    return extent is not None and not all(choice[name].is_exact for name in extent.variables)
