"""Reinterpreting casts, byte views and transposes."""

from pyqopt.analysis.constants import constant_int, same_index, with_constants
from pyqopt.dialects import memref
from pyqopt.dialects.slices import Mixed
from pyqopt.ir import DYNAMIC, AffineMap, MemRefType, Value
from pyqopt.rewrite import IN_PLACE, Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.memref.canonicalize.casts import replace_with_cast
from pyqopt.semantics.memref.canonicalize.metadata import static_metadata
from pyqopt.semantics.shared.buffer_casts import ranked_source, skip_casts
from pyqopt.semantics.shared.static_sizes import with_constant_sizes


def _operand_metadata(op: memref.ReinterpretCast) -> list[Value | int]:
    return [*op.mixed_offsets, *op.mixed_sizes, *op.mixed_strides]


def _refined(items: Mixed, type: MemRefType) -> list[Value | int]:
    """The offset, sizes and strides, as ints where the type states them."""
    pairs = zip(items, static_metadata(type), strict=True)
    return [item if extent == DYNAMIC else extent for item, extent in pairs]


@fold.of(memref.ReinterpretCast)
def fold_reinterpret_cast(op: memref.ReinterpretCast) -> Folded:
    """Only the underlying buffer of the source matters; a cast that changes nothing goes."""
    inner, type = op.source.owner, op.result.type
    if isinstance(inner, memref.ReinterpretCast | memref.Cast) or (
        isinstance(inner, memref.SubView)
        and all(constant_int(offset) == 0 for offset in inner.mixed_offsets)
    ):
        if inner.source is op.source:
            return None
        op.source = inner.source
        return IN_PLACE
    is_unchanged = op.source.type is type and DYNAMIC not in static_metadata(type)
    return op.source if is_unchanged else None


@canonicalize.on(memref.ReinterpretCast)
def undo_extract_metadata(op: memref.ReinterpretCast, rw: Rewriter) -> None:
    """reinterpret_cast(metadata(x)) -> cast(x) if it restores x, else reinterpret_cast(x)."""
    parts, type = op.source.owner, op.result.type
    if not isinstance(parts, memref.ExtractStridedMetadata):
        return
    source = parts.source
    old, new = _refined(parts.results[1:], source.type), _refined(_operand_metadata(op), type)
    if memref.are_cast_compatible(source.type, type) and all(map(same_index, old, new)):
        rw.replace(op, source if source.type is type else memref.Cast(source, type))
    else:
        rw.set_operand(op, 0, source)


@canonicalize.on(memref.ReinterpretCast)
def fold_constants_into_reinterpret_cast(op: memref.ReinterpretCast, rw: Rewriter) -> None:
    """reinterpret_cast(x, constant) -> cast(reinterpret_cast(x, 4)) of a more static type."""
    old, first_stride = _operand_metadata(op), 1 + op.result.type.rank
    offset, *sizes = with_constants(old[:first_stride])
    strides = with_constants(old[first_stride:], lambda stride: True)
    if [offset, *sizes, *strides] != old:
        replace_with_cast(op, memref.ReinterpretCast.build(op.source, offset, sizes, strides), rw)


@fold.of(memref.View)
def fold_view(op: memref.View) -> Folded:
    """A view of all the bytes as bytes is its source, and view(cast(x)) -> view(x)."""
    type, uncast = op.result.type, ranked_source(op.source).type
    is_whole = type is op.source.type and type.is_static and constant_int(op.byte_shift) == 0
    if is_whole:
        return op.source
    return skip_casts(op, (0,)) if isinstance(uncast, MemRefType) and not uncast.layout else None


@canonicalize.on(memref.View)
def fold_constant_sizes_into_view(op: memref.View, rw: Rewriter) -> None:
    """view(x)[constant] -> cast(view(x)[]) of a more static type."""
    if refined := with_constant_sizes(op.result.type, op.sizes):
        replace_with_cast(op, memref.View(op.source, op.byte_shift, *refined), rw)


@fold.of(memref.Transpose)
def fold_transpose(op: memref.Transpose) -> Folded:
    """The identity permutation changes nothing, and two transposes are one."""
    if op.permutation.is_identity and op.source.type is op.result.type:
        return op.source
    inner = op.source.owner
    if not isinstance(inner, memref.Transpose) or inner is op:
        return None
    dims = [inner.source_dims[dim] for dim in op.source_dims]
    op.source, op.permutation = inner.source, AffineMap.projection(len(dims), dims)
    return IN_PLACE
