"""Loops that update a carried tensor tile by tile, so that their iterations may overlap."""

from collections.abc import Callable

from pyqopt.analysis.bounds import Bounds
from pyqopt.analysis.constants import constant_int, same_index
from pyqopt.dialects.slices import SliceLike
from pyqopt.ir import Pure, Value

_DEEPEST = 4
"""How many levels of defining ops are compared to show that two values are equal."""


def is_same_box(a: SliceLike, b: SliceLike, resolve: Callable[[Value], Value]) -> bool:
    """Whether two slices have equal extents. `resolve` maps equal values to the same one."""

    def same(x: Value | int, y: Value | int, depth: int = _DEEPEST) -> bool:
        if isinstance(x, int) or isinstance(y, int):
            return same_index(x, y)
        x, y = resolve(x), resolve(y)
        first, second = x.op, y.op
        if x is y or first is None or second is None or not depth:
            return x is y
        return (
            first.has(Pure)
            and not first.regions
            and (first.name, first.properties, x.index) == (second.name, second.properties, y.index)
            and len(first.operands) == len(second.operands)
            and all(
                same(*pair, depth - 1) for pair in zip(first.operands, second.operands, strict=True)
            )
        )

    ours, theirs = ([*op.mixed_offsets, *op.mixed_sizes, *op.mixed_strides] for op in (a, b))
    return len(ours) == len(theirs) and all(map(same, ours, theirs))


def moves_clear(slice: SliceLike, induction_var: Value, step: Value) -> bool:
    """Whether the slices that different iterations of a loop take are sure to be disjoint."""
    bounds = Bounds()
    return any(
        offset is induction_var
        and constant_int(stride) == 1
        and bounds.is_at_most(bounds.of(size), bounds.of(step))
        for offset, size, stride in zip(
            slice.mixed_offsets, slice.mixed_sizes, slice.mixed_strides, strict=True
        )
    )
