"""Works out, before a call, the dynamic sizes of the buffers that the callee will return."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from pyqopt import ir
from pyqopt.analysis.constants import constant_int
from pyqopt.analysis.effects import is_effect_free, is_speculatable
from pyqopt.dialects import arith, func, memref
from pyqopt.dialects.interfaces import RegionBranch
from pyqopt.ir import Op, Value
from pyqopt.rewrite import Rewriter

Size = int | Value | tuple[Value, int]
"""A constant, an index value of the callee, or a dimension of one of its buffers."""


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
        sizes = [self._common_size((each, dim) for each in returned) for dim in type.dynamic_dims]
        known = [size for size in sizes if size is not None]
        return known if len(known) == len(sizes) else None

    def _common_size(self, sizes: Iterable[Size]) -> Size | None:
        """Follow the sizes back as far as they go, round loops too; all must end at the same."""
        pending = list(sizes)
        seen, ends = set(pending), []
        for size in pending:
            sources = self._sources(size)
            if sources is None:
                ends.append(size)
            for source in sources or ():
                if source not in seen:
                    seen.add(source)
                    pending.append(source)
        return ends[0] if len(ends) == 1 and self._is_known_to_caller(ends[0]) else None

    def _sources(self, size: Size) -> Sequence[Size] | None:
        """The sizes of which this one is a mere copy."""
        if isinstance(size, tuple):
            return _dimension_sources(*size)
        if isinstance(size, int):
            return None
        if (source := constant_int(size)) is not None:
            return [source]
        return [dimension] if (dimension := _dimension_read_by(size.op)) else None

    def _is_known_to_caller(self, size: Size) -> bool:
        if isinstance(size, tuple):
            return size[0] in self.function.body.arguments
        return isinstance(size, int) or self._is_repeatable(size)

    def _is_repeatable(self, value: Value) -> bool:
        if value not in self._repeatable:
            self._repeatable[value] = False  # For a size that is computed from itself in a loop.
            self._repeatable[value] = value.op is not None and self._can_repeat(value.op)
        return self._repeatable[value]

    def _can_repeat(self, op: Op) -> bool:
        if dimension := _dimension_read_by(op):
            return self._common_size([dimension]) is not None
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
                if dimension := _dimension_read_by(op):
                    known = self._common_size([dimension])
                    assert known is not None
                    mapping[size] = self.in_caller(known, mapping, rw)
                else:
                    for operand in op.operands:
                        self.in_caller(operand, mapping, rw)
                    rw.clone(op, mapping)
        computed: Value = mapping[size]
        return computed


def _dimension_read_by(op: Op | None) -> tuple[Value, int] | None:
    if isinstance(op, memref.Dim) and (dim := constant_int(op.index)) is not None:
        return op.source, dim
    return None


def _dimension_sources(buffer: Value, dim: int) -> Sequence[Size] | None:
    type, op = buffer.type, buffer.owner
    if not isinstance(type, ir.MemRefType) or not 0 <= dim < type.rank:
        return None
    if type.shape[dim] != ir.DYNAMIC:
        return [type.shape[dim]]
    if isinstance(op, memref.AllocLike):
        return [op.dynamic_sizes[type.dynamic_dims.index(dim)]]
    if isinstance(op, memref.SubView):
        return [op.sizes[type.dynamic_dims.index(dim)]]
    if isinstance(op, memref.Cast | memref.MemorySpaceCast):
        return [(op.source, dim)]
    if isinstance(op, arith.Select):
        return [(op.true_value, dim), (op.false_value, dim)]
    holder = buffer.op or buffer.block.parent_op
    if isinstance(holder, RegionBranch):
        return [(use.value, dim) for use, target in holder.flows() if target is buffer] or None
    return None
