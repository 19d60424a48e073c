"""Two `expand_shape` or `collapse_shape` ops in a row, on tensors or on memrefs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeGuard

from pyqopt.analysis.constants import constant_int
from pyqopt.dialects.reshapes import Collapse, Expand, Reshape, collapsed_shape
from pyqopt.dialects.slices import Mixed
from pyqopt.ir import DYNAMIC, INDEX, Op, ShapedType, Value, op_class
from pyqopt.rewrite import Rewriter
from pyqopt.rewrite.reassociation import between_expansions, chain, difference, undo_each_other

if TYPE_CHECKING:
    from pyqopt.dialects import memref, tensor

    AnyExpand = tensor.ExpandShape | memref.ExpandShape
    AnyReshape = AnyExpand | tensor.CollapseShape | memref.CollapseShape


def _is_reshape(owner: object) -> TypeGuard[AnyReshape]:
    return isinstance(owner, Reshape)


def _is_expand(op: Op) -> TypeGuard[AnyExpand]:
    return isinstance(op, Expand)


def undone_reshape(op: AnyReshape) -> Value | None:
    """The value that a reshape only restores: its source, or that of the opposite reshape."""
    source, type = op.src, op.result.type
    inner = source.owner
    if source.type is type:
        return source
    if _is_reshape(inner) and inner.name != op.name and inner.src.type is type:
        expands_first = isinstance(op, Collapse)
        if undo_each_other(type.shape, inner.reassociation, op.reassociation, expands_first):
            return inner.src
    return None


def compose_reshapes(op: AnyReshape, rw: Rewriter) -> None:
    """reshape(reshape(x)) -> one reshape of x."""
    inner = op.src.owner
    if not _is_reshape(inner):
        return
    if _is_expand(op):
        _compose_expand(op, inner, rw)
    else:
        _compose_collapse(op, inner, rw)


def _sibling(op: Op, name: str) -> Any:
    """The class of another op of the same dialect."""
    return op_class(f"{op.dialect}.{name}")


def _fits(expanded: ShapedType, groups: list[list[int]], collapsed: ShapedType) -> bool:
    return collapsed_shape(expanded.shape, groups) == collapsed.shape


def _compose_collapse(op: AnyReshape, inner: AnyReshape, rw: Rewriter) -> None:
    """collapse(collapse(x)) and collapse(expand(x)) -> one reshape of x."""
    type = op.result.type
    if not _is_expand(inner):
        groups = chain(inner.reassociation, op.reassociation)
        if _fits(inner.src.type, groups, type):
            rw.replace(op, _sibling(op, "collapse_shape")(inner.src, groups, type))
    elif inner.src.type is not type:
        _collapse_expansion(op, inner, rw)


def _collapse_expansion(op: AnyReshape, inner: AnyExpand, rw: Rewriter) -> None:
    x, type = inner.src, op.result.type
    if x.type.rank > type.rank:
        groups = difference(inner.reassociation, op.reassociation)
        if groups is not None and _fits(x.type, groups, type):
            rw.replace(op, _sibling(op, "collapse_shape")(x, groups, type))
        return
    groups = difference(op.reassociation, inner.reassociation)
    if groups is None or not _fits(type, groups, x.type):
        return
    if x.type.rank == type.rank:
        rw.replace(op, _sibling(op, "cast")(x, type))
        return
    wide = inner.mixed_output_shape
    sizes = [_product(rw, [wide[dim] for dim in group]) for group in op.reassociation]
    sizes = [rw.index(s) if n == DYNAMIC else n for s, n in zip(sizes, type.shape, strict=True)]
    rw.replace(op, _sibling(op, "expand_shape").build(x, groups, sizes, type))


def _product(rw: Rewriter, factors: Mixed) -> Value | int:
    values, constant = [], 1
    for factor in factors:
        known = constant_int(factor)
        if known is None or known < 0:
            values.append(rw.index(factor))
        else:
            constant *= known
    if not values:
        return constant
    product = values[0]
    others: Mixed = values[1:] if constant == 1 else [*values[1:], constant]
    for other in others:
        product = rw.add(op_class("arith.muli").create([product, rw.index(other)], [INDEX]))
    return product


def _compose_expand(op: AnyExpand, inner: AnyReshape, rw: Rewriter) -> None:
    """expand(expand(x)) and expand(collapse(x)) -> one reshape of x."""
    x, type = inner.src, op.result.type
    mine, theirs = (type.shape, op.reassociation), (x.type.shape, inner.reassociation)
    groups = None
    if isinstance(inner, Expand):
        groups = chain(op.reassociation, inner.reassociation)
    elif x.type.rank < type.rank:
        groups = between_expansions(*mine, *theirs)
    elif x.type.rank > type.rank and (merged := between_expansions(*theirs, *mine)) is not None:
        rw.replace(op, _sibling(op, "collapse_shape")(x, merged, type))
    if groups is not None and _fits(type, groups, x.type):
        rw.replace(op, _sibling(op, "expand_shape").build(x, groups, op.mixed_output_shape, type))
