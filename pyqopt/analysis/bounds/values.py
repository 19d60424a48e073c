"""Describes values of the IR as linear expressions, by asking the ops that define them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pyqopt import ir
from pyqopt.analysis.bounds.linear import Linear
from pyqopt.analysis.bounds.solver import Solver
from pyqopt.analysis.constants import constant_int
from pyqopt.analysis.shapes import Choice, Dim, Formula, Size, shapes_of, stated_shape
from pyqopt.dialects.interfaces import DestinationStyle, LoopLike, RegionBranch
from pyqopt.ir import AffineBinary, AffineConstant, AffineExpr, AffineMap, Interface, Op, Value

value_range = Interface[Callable[[Any, Value, "Bounds"], Linear | None]]("bounds")
"""For an integer result or region argument of the op: its signed value, or None if unknown.

The answer is built with the methods of the `Bounds`, such as `bounds.between(0, cores - 1)`.
This is `populateBoundsForIndexValue` of MLIR's `ValueBoundsOpInterface`.
"""

dim_range = Interface[Callable[[Any, Value, int, "Bounds"], Linear | None]]("bounds")
"""Like `value_range`, for one dynamic size of a loop-carried value.

This is `populateBoundsForShapedValueDim` in MLIR. Ops other than loops have a `shapes` entry.
"""

_SIZE_LIMITS = range(2**56)
"""No address space is larger, so adding a few sizes does not overflow."""

_MAX_DEPTH = 64
"""How far a query follows a chain of defining ops. Values beyond that are unknown."""
_VALUES_PER_QUERY = 500
"""How many values one query may look at. The rest are unknown."""

Subject = tuple[Value, int | None]


def signed_limits(type: ir.Type) -> range:
    half = 1 << max((ir.bit_width(type) or 64) - 1, 0)
    return range(-half, half)


class Bounds(Solver):
    """Answers hold wherever all the values asked about are visible.

    It remembers what it has read, so make a new one after changing what those values mean.
    """

    def __init__(self) -> None:
        super().__init__()
        self._described: dict[Subject, Linear] = {}
        self._depth = 0
        self._budget = 0

    def of(self, item: Value | int, dim: int | None = None) -> Linear:
        """A signed integer, or with `dim` one size of a tensor or memref."""
        if isinstance(item, int):
            return Linear(item)
        known = self._described.get((item, dim))
        if known is None:
            if not self._depth:
                self._budget = _VALUES_PER_QUERY
            self._depth += 1
            self._budget -= 1
            known = self._integer(item) if dim is None else self._size(item, dim)
            self._depth -= 1
            self._described[item, dim] = known
        return known

    def assume(self, value: Value, lower: int, upper: int) -> None:
        """Take an integer to lie in this inclusive range. Call it before any question."""
        self._described[value, None] = self.between(lower, upper)

    def dim(self, value: Value, dim: int) -> Linear:
        return self.of(value, dim)

    def size(self, size: Size | Linear) -> Linear:
        if isinstance(size, Linear):
            return size
        if isinstance(size, Dim):
            return self.of(*size)
        if isinstance(size, Formula):
            return self.expr(*size)
        if isinstance(size, Choice):
            return self.one_of([self.size(size.if_true), self.size(size.if_false)])
        return self.of(size)

    def expr(
        self, expr: AffineExpr, dims: Sequence[Size | Linear], symbols: Sequence[Size | Linear] = ()
    ) -> Linear:
        if isinstance(expr, AffineConstant):
            return Linear(expr.value)
        if not isinstance(expr, AffineBinary):
            return self.size(expr.evaluate(dims, symbols))
        combine = {
            "+": Linear.__add__,
            "*": self.product,
            "mod": self.remainder,
            "floordiv": self.quotient,
            "ceildiv": self.ceil_quotient,
        }[expr.kind]
        return combine(self.expr(expr.lhs, dims, symbols), self.expr(expr.rhs, dims, symbols))

    def results(self, map: AffineMap, operands: Sequence[Value | int]) -> list[Linear]:
        return [self.expr(each, operands, operands[map.num_dims :]) for each in map.results]

    def carried(
        self, init: Value, argument: Value, yielded: Value, dim: int | None = None
    ) -> Linear | None:
        """The value of the loop-carried `argument`, if each iteration yields it unchanged."""
        outer = self._described.copy()
        before = self._described[argument, dim] = self.within()
        is_invariant = self.is_equal(self.of(yielded, dim), before)
        self._described = outer
        return self.of(init, dim) if is_invariant else None

    def _definer(self, value: Value) -> Op | None:
        if self._depth > _MAX_DEPTH or self._budget < 0:
            return None
        return value.op or (value.block.parent_op if value.block.is_entry else None)

    def _integer(self, value: Value) -> Linear:
        if (constant := constant_int(value)) is not None:
            return Linear(constant)
        found, op = None, self._definer(value)
        if op is not None and isinstance(value.type, ir.IndexType | ir.IntegerType):
            describe = value_range.get(op)
            found = describe(op, value, self) if describe else self._branch_result(value, None)
        return found or self.within(limits=signed_limits(value.type))

    def _size(self, value: Value, dim: int) -> Linear:
        found, type = None, value.type
        if isinstance(type, ir.TensorType | ir.MemRefType) and 0 <= dim < type.rank:
            if type.shape[dim] != ir.DYNAMIC:
                return Linear(type.shape[dim])
            op = self._definer(value)
            if op is not None and (describe := dim_range.get(op)):
                found = describe(op, value, dim, self)
            elif (
                isinstance(op, DestinationStyle)
                and value.op
                and op.tied_init(value).value.type is type
            ):
                return self.of(op.tied_init(value).value, dim)
            elif op is not None:
                found = self._stated_size(value, dim) or self._branch_result(value, dim)
        if found is None:
            return self.within([0], limits=_SIZE_LIMITS)
        return (
            found if self.is_at_most(0, found) else self.within([found, 0], [found], _SIZE_LIMITS)
        )

    def _stated_size(self, value: Value, dim: int) -> Linear | None:
        if value.op is None:
            return None
        stated = shapes_of(value.op)
        size = stated_shape(value, stated)[dim]
        if size is None:
            return None
        # Only one operand of an elementwise op is asked. Asking all would take exponential time on
        # a chain of such ops.
        equal = () if value.op.has(ir.Elementwise) else stated.equal
        all_sizes = [self.size(size), *(self.size(a) for a, b in equal if b == size)]
        return self.within(all_sizes, all_sizes) if len(all_sizes) > 1 else all_sizes[0]

    def _branch_result(self, value: Value, dim: int | None) -> Linear | None:
        op = value.owner
        if not isinstance(op, RegionBranch) or isinstance(op, LoopLike):
            return None
        sources = [use.value for use, target in op.flows() if target is value]
        if not sources:
            return None
        return self.one_of([self.of(source, dim) for source in sources])
