"""Whether one op is sure to run once another has started."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

from pyqopt.analysis.bounds import Bounds
from pyqopt.analysis.cycles import has_cycle
from pyqopt.analysis.effects import own_effects
from pyqopt.dialects import affine, gpu, memref, scf
from pyqopt.ir import AffineMap, Block, Op, RecursiveEffects, Region, Value


class Control:
    """Caches its answers, so only ops that cannot stop the program may be moved or added."""

    def __init__(self) -> None:
        self._stops: dict[Block, list[Op]] = {}

    def leads_to(self, first: Op, later: Op) -> bool:
        """Whether control, once just before `first`, is sure to reach `later`.

        `first` comes before `later`, or holds it.
        """
        while (parent_op := first.block.ancestor_of(later)) is None:
            if first.parent_op is None or first.parent_op.parent is None:
                return False
            first = first.parent_op
            if first.contains(later):
                return False
        while later is not parent_op:
            block = later.block
            if not (block.is_entry and is_entered(block.region)):
                return False
            assert block.first is not None and block.parent_op is not None
            if self._may_stop_between(block.first, later):
                return False
            later = block.parent_op
        return not self._may_stop_between(first, parent_op)

    def _may_stop_between(self, first: Op, end: Op) -> bool:
        block = first.block
        if block not in self._stops:
            self._stops[block] = list(filter(_may_stop, block.ops))
        stops = self._stops[block]
        index = bisect_left(stops, True, key=lambda stop: not stop.is_before(first))
        return index < len(stops) and stops[index].is_before(end)


def _may_stop(op: Op) -> bool:
    """Whether it may end the program, as an assertion or a call may, or never end itself."""
    if isinstance(op.parent_op, scf.InParallel):
        return False
    pending = [op]
    for each in pending:
        # A barrier has unknown effects so that no access crosses it, but all threads go on.
        effects = [] if isinstance(each, gpu.Barrier) else own_effects(each)
        if effects is None or any(effect.resource == "program" for effect in effects):
            return True
        pending += each.children if each.has(RecursiveEffects) else ()
    return bool(op.regions) and any(
        isinstance(inner, scf.While) or any(map(has_cycle, inner.regions)) for inner in op.walk()
    )


def is_entered(region: Region) -> bool:
    """Whether the parent op is proved to run the region at least once."""
    op, bounds = region.parent, Bounds()
    if isinstance(op, scf.CountedLoop):
        if all(op.trip_counts) or _has_range_of_outer_loop(op):
            return True
        is_unsigned = isinstance(op, scf.For) and op.unsigned_cmp
        ranges = [(bounds.of(start), bounds.of(stop)) for start, stop, _ in op.ranges]
        return all(
            bounds.is_less(start, stop) and (not is_unsigned or bounds.is_at_most(0, start))
            for start, stop in ranges
        )
    if isinstance(op, affine.For | affine.Parallel):
        return all(
            bounds.is_less(start, stop)
            for (lower, starts), (upper, stops) in _affine_ranges(op)
            for start in bounds.results(lower, starts)
            for stop in bounds.results(upper, stops)
        )
    if isinstance(op, scf.While):
        return region is op.before
    return isinstance(op, scf.ExecuteRegion | scf.InParallel | memref.AllocaScope)


def _has_range_of_outer_loop(loop: scf.CountedLoop) -> bool:
    return isinstance(loop, scf.For) and any(
        isinstance(outer, scf.For)
        and (outer.operands[:2], outer.unsigned_cmp) == (loop.operands[:2], loop.unsigned_cmp)
        for outer in loop.ancestors()
    )


_Bound = tuple[AffineMap, Sequence[Value]]


def _affine_ranges(op: affine.For | affine.Parallel) -> list[tuple[_Bound, _Bound]]:
    if isinstance(op, affine.For):
        lower = op.lower_bound_map, op.lower_bound_operands
        return [(lower, (op.upper_bound_map, op.upper_bound_operands))]
    return [
        ((start, op.lower_bounds_operands), (stop, op.upper_bounds_operands))
        for start, stop in zip(op.lower_bound_maps, op.upper_bound_maps, strict=True)
    ]
