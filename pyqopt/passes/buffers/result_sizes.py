"""Works out, before a call, the dynamic sizes of the buffers that the callee will return."""

from __future__ import annotations

from typing import Any

from pyqopt import ir
from pyqopt.analysis.constants import constant_int
from pyqopt.analysis.effects import is_effect_free, is_speculatable
from pyqopt.dialects import func, memref
from pyqopt.dialects.interfaces import RegionBranch
from pyqopt.ir import Op, Value
from pyqopt.rewrite import Rewriter

Size = int | Value | tuple[Value, int]
"""A constant, an index value of the callee, or a dimension of one of its arguments."""


class ResultSizes:
    """The sizes in a function that follow, without side effects, from its arguments."""

    def __init__(self, function: func.Func) -> None:
        self.function = function
        self._repeatable: dict[Value, bool] = dict.fromkeys(function.body.arguments, True)

    def of_result(self, index: int) -> list[Size] | None:
        """The dynamic sizes of a result, if all returns agree on them."""
        type = self.function.function_type.results[index]
        if not isinstance(type, ir.MemRefType):
            return None
        returned = [each.operands[index] for each in self.function.returns]
        sizes = [self._common_size(returned, dim, set()) for dim in type.dynamic_dims]
        known = [size for size in sizes if size is not None]
        return known if len(known) == len(sizes) else None

    def _common_size(self, buffers: list[Value], dim: int, seen: set[Value]) -> Size | None:
        sizes = {self._size(buffer, dim, seen) for buffer in buffers if buffer not in seen}
        return sizes.pop() if len(sizes) == 1 else None

    def _size(self, buffer: Value, dim: int, seen: set[Value]) -> Size | None:
        type, op = buffer.type, buffer.owner
        if not isinstance(type, ir.MemRefType):
            return None
        if type.shape[dim] != ir.DYNAMIC:
            return type.shape[dim]
        if buffer in self.function.body.arguments:
            return buffer, dim
        if isinstance(op, memref.AllocLike):
            return self._normalized(op.dynamic_sizes[type.dynamic_dims.index(dim)])
        if isinstance(op, memref.SubView):
            dynamic = [size for size in op.mixed_sizes if isinstance(size, Value)]
            return self._normalized(dynamic[type.dynamic_dims.index(dim)])
        if isinstance(op, memref.Cast | memref.MemorySpaceCast):
            return self._size(op.source, dim, seen)
        holder = buffer.op or buffer.block.parent_op
        if isinstance(holder, RegionBranch):
            return self._size_through(holder, buffer, dim, seen)
        return None

    def _size_through(
        self, holder: RegionBranch, buffer: Value, dim: int, seen: set[Value]
    ) -> Size | None:
        """What flows round a loop unchanged has the size of what enters it."""
        flows = holder.flows()
        sources = [use.value for use, target in flows if target is buffer]
        twins = {target for use, target in flows if use.value in sources}
        entering = [use.value for use, target in flows if target in twins]
        return self._common_size(entering, dim, seen | twins)

    def _normalized(self, size: Value) -> Size | None:
        """Equal sizes get one spelling, so that they can be compared."""
        op = size.owner
        if isinstance(op, memref.Dim) and (dim := constant_int(op.index)) is not None:
            if 0 <= dim < getattr(op.source.type, "rank", 0):
                return self._size(op.source, dim, set())
        if (constant := constant_int(size)) is not None:
            return constant
        return size if self._is_repeatable(size) else None

    def _is_repeatable(self, value: Value) -> bool:
        if value not in self._repeatable:
            op = value.owner
            self._repeatable[value] = isinstance(op, Op) and self._can_repeat(op)
        return self._repeatable[value]

    def _can_repeat(self, op: Op) -> bool:
        if isinstance(op, memref.Dim) and constant_int(op.index) is not None:
            return self._normalized(op.result) is not None
        always_runs = op.parent is self.function.body.block
        is_scalar = not any(isinstance(type, ir.ContainerType) for type in op.result_types)
        return (
            is_scalar
            and not op.regions
            and is_effect_free(op)
            and (always_runs or is_speculatable(op))
            and all(map(self._is_repeatable, op.operands))
        )

    def in_caller(self, size: Size, mapping: dict[Any, Any], rw: Rewriter) -> Value:
        """Compute a size at the insertion point; `mapping` takes arguments to call operands."""
        if isinstance(size, int):
            return rw.index(size)
        if size not in mapping:
            if isinstance(size, tuple):
                mapping[size] = rw.add_folded(memref.Dim(mapping[size[0]], rw.index(size[1])))
            else:
                op = size.owner
                assert isinstance(op, Op)
                if isinstance(op, memref.Dim) and constant_int(op.index) is not None:
                    known = self._normalized(size)
                    assert known is not None
                    mapping[size] = self.in_caller(known, mapping, rw)
                else:
                    for operand in op.operands:
                        self.in_caller(operand, mapping, rw)
                    rw.clone(op, mapping)
        computed: Value = mapping[size]
        return computed
