"""Sizes of tensors and memrefs as values. A dialect's entries are in the module of its name."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyqopt.ir import DYNAMIC, INDEX, Interface, MemRefType, ShapedType, Value, op_class
from pyqopt.rewrite.rewriter import Rewriter

Shape = list[Value | int]

reify = Interface[Callable[[Any, Rewriter], list[Shape] | None]]("shapes")
"""The shape of each result, computed from the op's operands at the insertion point.

An entry that gives None has made no ops.
"""


def dim(rw: Rewriter, value: Value, index: int) -> Value | int:
    """One size of a ranked tensor or memref: an int if the type has it, else a folded `dim` op."""
    type = value.type
    assert isinstance(type, ShapedType), f"{type} has no rank"
    if type.shape[index] != DYNAMIC:
        return type.shape[index]
    kind = op_class("memref.dim" if isinstance(type, MemRefType) else "tensor.dim")
    position = rw.index(index)
    size = rw.add_folded(kind.create([value, position], [INDEX]))
    if position.op and not position.users and size is not position:
        rw.erase(position.op)
    return size


def sizes(rw: Rewriter, value: Value) -> Shape:
    """`dim` of every dimension."""
    assert isinstance(value.type, ShapedType), f"{value.type} has no rank"
    return [dim(rw, value, index) for index in range(value.type.rank)]


def dynamic_sizes(rw: Rewriter, value: Value) -> list[Value]:
    """The sizes that the type leaves open, as the operands of an allocation of that type."""
    assert isinstance(value.type, ShapedType), f"{value.type} has no rank"
    return [rw.index(dim(rw, value, index)) for index in value.type.dynamic_dims]


def reified_sizes(rw: Rewriter, value: Value) -> Shape | None:
    """The sizes of an op's result from that op's operands: ints exactly where the type has them."""
    op, type = value.op, value.type
    if op is None or not isinstance(type, ShapedType):
        return None
    entry = reify.get(op)
    shapes = entry(op, rw) if entry else None
    if shapes is None:
        return None
    pairs = zip(type.shape, shapes[value.index], strict=True)
    return [rw.index(size) if static == DYNAMIC else static for static, size in pairs]
