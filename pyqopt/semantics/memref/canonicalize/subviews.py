"""Subviews: making them more static, and dropping those that select everything."""

from pyqopt.analysis.constants import constant_int, is_corner, with_constants
from pyqopt.dialects import memref
from pyqopt.dialects.memref.layouts import static_extents
from pyqopt.dialects.slices import Mixed, out_of_bounds
from pyqopt.ir import DYNAMIC, MemRefType, Value
from pyqopt.rewrite import Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.memref.canonicalize.casts import replace_with_cast, uncast


@fold.of(memref.SubView)
def fold_subview(op: memref.SubView) -> Folded:
    """A subview that its type, or the subview before it, shows to be everything is its source."""
    type, inner = op.result.type, op.source.owner
    if type is not op.source.type:
        return None
    layout = memref.strides_of(type)
    if DYNAMIC not in (layout.offset, *layout.strides, *type.shape):
        return op.source
    is_whole = (
        isinstance(inner, memref.SubView) and inner.mixed_sizes == op.mixed_sizes and is_corner(op)
    )
    return op.source if is_whole else None


def _rebuild(
    op: memref.SubView, source: Value[MemRefType], lists: tuple[Mixed, Mixed, Mixed], rw: Rewriter
) -> None:
    """Replace the subview, unless the new one would be seen to be out of bounds."""
    if out_of_bounds(source.type.shape, *map(static_extents, lists)) is None:
        new = memref.SubView.build(source, *lists, dropped=op.dropped_dims)
        replace_with_cast(op, new, rw)


@canonicalize.on(memref.SubView)
def fold_constants_into_subview(op: memref.SubView, rw: Rewriter) -> None:
    """subview(x)[constant] -> cast(subview(x)[4]) of a more static type."""
    if all(constant_int(operand) is None for operand in op.operands[1:]):
        return
    offsets, sizes, strides = op.mixed_offsets, op.mixed_sizes, op.mixed_strides
    lists = (
        with_constants(offsets),
        with_constants(sizes),
        with_constants(strides, lambda stride: stride != 0),
    )
    if lists != (offsets, sizes, strides):
        _rebuild(op, op.source, lists, rw)


@canonicalize.on(memref.SubView)
def push_cast_past_subview(op: memref.SubView, rw: Rewriter) -> None:
    """subview(cast(x)) -> cast(subview(x))."""
    source = uncast(op.source)
    if source and all(constant_int(operand) is None for operand in op.operands[1:]):
        _rebuild(op, source, (op.mixed_offsets, op.mixed_sizes, op.mixed_strides), rw)


@canonicalize.on(memref.SubView)
def drop_whole_subview(op: memref.SubView, rw: Rewriter) -> None:
    """A subview of all of a static shape is a cast."""
    source, type = op.source, op.result.type
    if (
        source.type.rank == type.rank
        and tuple(map(constant_int, op.mixed_sizes)) == source.type.shape
        and is_corner(op)
    ):
        rw.replace(op, source if source.type is type else memref.Cast(source, type))
