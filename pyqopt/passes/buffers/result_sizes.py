"""Works out, before a call, the dynamic sizes of the buffers that the callee will return."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any

from pyqopt import ir
from pyqopt.analysis.constants import constant_int
from pyqopt.analysis.effects import is_effect_free, is_speculatable
from pyqopt.dialects import arith, bufferization, memref, scf
from pyqopt.dialects.functions import FunctionLike
from pyqopt.dialects.interfaces import RegionBranch
from pyqopt.ir import Op, Value
from pyqopt.rewrite import Rewriter

Size = int | Value | tuple[Value, int]
"""A constant, an index value of the callee, or a dimension of one of its buffers."""


class ResultSizes:
    """The sizes in a function that follow, without side effects, from its arguments."""

    def __init__(self, function: FunctionLike) -> None:
        self.function = function
        self._repeatable: dict[Size, bool] = dict.fromkeys(function.body.arguments, True)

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
        """The one size that all of these are, if the caller can work it out."""
        given = list(sizes)
        for stop_at_choices in (False, True):
            ends = self._ends(given, stop_at_choices)
            if len(ends) == 1 and self._is_repeatable(ends[0]):
                return ends[0]
        return None

    def _ends(self, sizes: list[Size], stop_at_choices: bool) -> list[Size]:
        """Follow the sizes back as far as they go, round loops too."""
        pending = list(dict.fromkeys(sizes))
        seen, ends = set(pending), []
        for size in pending:
            sources = None if stop_at_choices and _choice(size) else self._sources(size)
            if sources is None:
                ends.append(size)
            for source in sources or ():
                if source not in seen:
                    seen.add(source)
                    pending.append(source)
        return ends

    def _sources(self, size: Size) -> Sequence[Size] | None:
        """The sizes of which this one is a mere copy."""
        if isinstance(size, tuple):
            return _dimension_sources(*size)
        if isinstance(size, int):
            return None
        if size.type is ir.INDEX and (source := constant_int(size)) is not None:
            return [source]
        return [dimension] if (dimension := _dimension_read_by(size.op)) else None

    def _is_repeatable(self, size: Size) -> bool:
        if size not in self._repeatable:
            self._repeatable[size] = False  # For a size that is computed from itself in a loop.
            self._repeatable[size] = self._follows_from_arguments(size)
        return self._repeatable[size]

    def _follows_from_arguments(self, size: Size) -> bool:
        if parts := _choice(size) or _factors(size):
            return all(self._common_size([part]) is not None for part in parts)
        if isinstance(size, tuple):
            return size[0] in self.function.body.arguments
        return isinstance(size, int) or (size.op is not None and self._can_repeat(size.op))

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
            if choice := _choice(size):
                mapping[size] = rw.add(arith.Select(*self._traced(choice, mapping, rw)))
            elif factors := _factors(size):
                mapping[size] = reduce(
                    lambda a, b: rw.add_folded(arith.MulI(a, b)), self._traced(factors, mapping, rw)
                )
            elif isinstance(size, tuple):
                mapping[size] = rw.add_folded(memref.Dim(mapping[size[0]], rw.index(size[1])))
            else:
                op = size.owner
                assert isinstance(op, Op)
                if dimension := _dimension_read_by(op):
                    (mapping[size],) = self._traced([dimension], mapping, rw)
                else:
                    for operand in op.operands:
                        self.in_caller(operand, mapping, rw)
                    rw.clone(op, mapping)
        computed: Value = mapping[size]
        return computed

    def _traced(self, sizes: Sequence[Size], mapping: dict[Any, Any], rw: Rewriter) -> list[Value]:
        values = []
        for size in sizes:
            known = self._common_size([size])
            assert known is not None
            values.append(self.in_caller(known, mapping, rw))
        return values


def _choice(size: Size) -> Sequence[Size] | None:
    """The condition, and the two sizes between which it chooses."""
    if isinstance(size, int):
        return None
    value = size[0] if isinstance(size, tuple) else size
    op = value.op
    if isinstance(op, scf.If) and (isinstance(size, tuple) or value.type is ir.INDEX):
        arms = [region.block.terminator.operands[value.index] for region in op.regions]
    elif isinstance(op, arith.Select) and isinstance(size, tuple):
        arms = [op.true_value, op.false_value]
    else:
        return None
    return [op.condition, *((arm, size[1]) if isinstance(size, tuple) else arm for arm in arms)]


def _factors(size: Size) -> Sequence[Size] | None:
    """The dimensions that a collapse has merged into this one."""
    if isinstance(size, tuple) and isinstance(op := size[0].owner, memref.CollapseShape):
        return [(op.src, dim) for dim in op.reassociation[size[1]]]
    return None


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
    if isinstance(op, memref.SubView | memref.View):
        return [op.sizes[type.dynamic_dims.index(dim)]]
    if isinstance(op, memref.ReinterpretCast):
        return [op.mixed_sizes[dim]]
    if isinstance(op, memref.ExpandShape):
        return [op.mixed_output_shape[dim]]
    if isinstance(op, memref.Realloc) and op.dynamic_result_size:
        return [op.dynamic_result_size]
    if isinstance(op, memref.Transpose):
        return [(op.source, op.source_dims[dim])]
    if isinstance(
        op, memref.Cast | memref.MemorySpaceCast | memref.AssumeAlignment | bufferization.Clone
    ):
        return [(op.operands[0], dim)]
    if isinstance(op, arith.Select):
        return [(op.true_value, dim), (op.false_value, dim)]
    holder = buffer.op or buffer.block.parent_op
    if isinstance(holder, RegionBranch):
        return [(use.value, dim) for use, target in holder.flows() if target is buffer] or None
    return None
