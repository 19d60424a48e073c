"""When stack allocations are freed.

A loop has the `AllocationScope` trait, as in MLIR, but is lowered to branches that free nothing.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from pyqopt.analysis.cycles import has_cycle, is_on_cycle
from pyqopt.analysis.effects import Allocate, own_effects
from pyqopt.dialects.interfaces import LoopLike, RegionBranch
from pyqopt.ir import AllocationScope, Op, Region


def is_frame(op: Op) -> bool:
    """Whether the stack shrinks back when control leaves the op's region."""
    return op.has(AllocationScope) and not isinstance(op, LoopLike)


def ops_in_frame(op: Op) -> Iterator[Op]:
    """The nested ops, except those that belong to an inner stack frame."""
    for child in op.children:
        yield child
        if not is_frame(child):
            yield from ops_in_frame(child)


def allocates_on_stack(op: Op) -> bool:
    return any(isinstance(e, Allocate) and e.resource == "stack" for e in own_effects(op) or ())


class Frames:
    """Finds the stack frame of an op. Make a new one after adding a cycle of branches."""

    def __init__(self) -> None:
        self._has_cycle = cache(has_cycle)

    def around(self, op: Op) -> Region | None:
        """The region whose end would free a stack buffer made at `op`; None if they pile up."""
        for parent_op in op.ancestors():
            block = op.block
            if self._has_cycle(block.region) and is_on_cycle(block):
                return None
            if is_frame(parent_op):
                return block.region
            if isinstance(parent_op, LoopLike) or not isinstance(parent_op, RegionBranch):
                return None
            op = parent_op
        return None
