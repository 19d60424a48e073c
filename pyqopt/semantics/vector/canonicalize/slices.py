"""Extracting and inserting strided slices."""

from pyqopt.dialects import vector
from pyqopt.ir import Value
from pyqopt.rewrite import IN_PLACE, Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.vector.canonicalize.constants import (
    dense_of,
    may_rewrite,
    overwritten,
    picked,
    uniform,
)
from pyqopt.semantics.vector.canonicalize.lanes import UNIT, Box, are_same_splat, box_of, lanes_in


def _extracted_box(op: vector.ExtractStridedSlice) -> Box:
    return box_of(op.offsets, op.sizes, op.source.type)


def _inserted_box(op: vector.InsertStridedSlice) -> Box:
    return box_of(op.offsets, op.sizes, op.dest.type)


def inserted_slice_holding(whole: Value, box: Box, rank: int) -> tuple[Value, list[int]] | None:
    """The inserted slice, of at least `rank` dimensions, that has all of a box of `whole`.

    Also gives where in that slice the box starts.
    """
    while isinstance(insert := whole.owner, vector.InsertStridedSlice):
        pairs, part = list(zip(box, _inserted_box(insert), strict=True)), insert.value_to_store
        if all(ours.start < its.stop and its.start < ours.stop for ours, its in pairs):
            is_inside = all(ours[0] in its and ours[-1] in its for ours, its in pairs)
            start = [ours.start - its.start for ours, its in pairs[-part.type.rank :]]
            return (part, start) if is_inside and part.type.rank >= rank else None
        whole = insert.dest
    return None


@fold.of(vector.ExtractStridedSlice)
def fold_extract_strided_slice(op: vector.ExtractStridedSlice) -> Folded:
    """A slice of everything, of a constant, or from within a slice that was inserted."""
    whole, type, box = op.source.type, op.result.type, _extracted_box(op)
    if whole is type:
        return op.source
    if found := inserted_slice_holding(op.source, box, whole.rank):
        op.source, start = found
        op.offsets = start[: len(op.offsets)]
        return IN_PLACE
    if (known := dense_of(op.source)) and not known.is_splat:
        return picked(known, lanes_in(box, whole), type)
    return uniform(op.source, type)


@canonicalize.on(vector.ExtractStridedSlice)
def slice_before_broadcast(op: vector.ExtractStridedSlice, rw: Rewriter) -> None:
    """slice(broadcast(x)) -> broadcast(slice(x))."""
    inner = op.source.owner
    if not isinstance(inner, vector.Broadcast):
        return
    source, dims = inner.source, vector.vector_dims(inner.source.type)
    trailing = _extracted_box(op)[op.source.type.rank - len(dims) :]
    box = [range(1) if dim == UNIT else each for dim, each in zip(dims, trailing, strict=True)]
    if box != [range(size) for size, _ in dims]:
        offsets, sizes = [each.start for each in box], [len(each) for each in box]
        source = rw.add(vector.ExtractStridedSlice.build(source, offsets, sizes))
    rw.replace(op, vector.Broadcast(source, op.result.type))


@canonicalize.on(vector.ExtractStridedSlice)
def extract_contiguous_slice(op: vector.ExtractStridedSlice, rw: Rewriter) -> None:
    """A slice of size 1 along leading dimensions, and whole along the others -> cast(extract)."""
    whole, sizes = op.source.type, op.sizes
    depth = max((dim + 1 for dim, size in enumerate(sizes) if size != whole.shape[dim]), default=0)
    if any(whole.scalable) or depth in (0, whole.rank) or any(size != 1 for size in sizes[:depth]):
        return
    while depth < len(sizes) - 1 and sizes[depth] == 1:
        depth += 1
    part = rw.add(vector.Extract.build(op.source, op.offsets[:depth]))
    rw.replace(op, vector.ShapeCast(part, op.result.type))


@fold.of(vector.InsertStridedSlice)
def fold_insert_strided_slice(op: vector.InsertStridedSlice) -> Folded:
    """An insert of everything is its value, and one of what is already there is its `dest`."""
    part, dest = op.value_to_store, op.dest
    if part.type is dest.type:
        return part
    if are_same_splat(part, dest):
        return dest
    inner = part.owner
    if isinstance(inner, vector.ExtractStridedSlice) and inner.source is dest:
        return dest if _extracted_box(inner) == _inserted_box(op) else None
    return None


@canonicalize.on(vector.InsertStridedSlice)
def insert_constant_slice(op: vector.InsertStridedSlice, rw: Rewriter) -> None:
    """A constant inserted into a constant is one."""
    whole = op.dest.type
    if dense_of(op.value_to_store) and may_rewrite(op.dest):
        if known := overwritten(op.dest, lanes_in(_inserted_box(op), whole), op.value_to_store):
            rw.replace(op, rw.constant(known))
