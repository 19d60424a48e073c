"""`expand_shape` of a tensor or a memref, which up to MLIR 18 has no `output_shape`."""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import TYPE_CHECKING

from pyqopt import ir
from pyqopt.dialects.reshapes import Expand
from pyqopt.ir import DYNAMIC, Op, ShapedType, Value
from pyqopt.syntax import Format
from pyqopt.syntax.version_rules import forms, upgrades
from pyqopt.versions.edits import insert_before

if TYPE_CHECKING:
    from pyqopt.dialects import memref, tensor

_SYNTAX = "$src $reassociation attr-dict `:` type($src) `into` type($result)"


def output_shape_since_19(expand: type[Expand], dim: Callable[[Value, Value], Op]) -> None:
    """A group had at most one dynamic size, so the source's size gives it."""
    forms.of(expand.name)(Format(expand, _SYNTAX).parse)

    @upgrades.of(expand.name)
    def add_output_shape(op: tensor.ExpandShape | memref.ExpandShape) -> bool:
        if "static_output_shape" in op.properties or not _is_inferable(op):
            return False
        shape, sizes = op.result.type.shape, []
        for position, group in enumerate(op.reassociation):
            known = [shape[each] for each in group if shape[each] != DYNAMIC]
            if len(known) < len(group):
                size = insert_before(op, dim(op.src, _constant(op, position))).results[0]
                if prod(known) != 1:
                    operands = [size, _constant(op, prod(known))]
                    quotient = ir.op_class("arith.divui").create(operands, [ir.INDEX])
                    size = insert_before(op, quotient).results[0]
                sizes.append(size)
        op.output_shape, op.static_output_shape = sizes, shape
        return True


def _constant(anchor: Op, number: int) -> Value:
    properties = {"value": ir.IntegerAttr(number, ir.INDEX)}
    constant = ir.op_class("arith.constant").create([], [ir.INDEX], properties)
    return insert_before(anchor, constant).results[0]


def _is_inferable(op: tensor.ExpandShape | memref.ExpandShape) -> bool:
    types, groups = op.operand_types + op.result_types, op.properties.get("reassociation")
    if len(op.operands) != 1 or len(op.results) != 1:
        return False
    if not all(isinstance(type, ShapedType) for type in types):
        return False
    if groups is None or not op.schema.properties["reassociation"].codec.accepts(groups):
        return False
    shape = op.result.type.shape
    for group in op.reassociation:
        if not all(0 <= each < len(shape) for each in group):
            return False
        sizes = [shape[each] for each in group]
        if sizes.count(DYNAMIC) > 1 or (DYNAMIC in sizes and 0 in sizes):
            return False
    return True
