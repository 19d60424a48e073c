"""Queries of sizes, strides and ranks."""

from pyqopt.analysis.constants import constant_int, flat_position
from pyqopt.dialects import arith, memref
from pyqopt.ir import DYNAMIC, INDEX, IntegerAttr, MemRefType
from pyqopt.rewrite import IN_PLACE, Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.memref.canonicalize.casts import uncast
from pyqopt.semantics.shared.buffer_casts import ranked_source, skip_casts


def static_metadata(type: MemRefType) -> tuple[int, ...]:
    """The offset, the sizes and the strides, in the order in which ops list them."""
    layout = memref.strides_of(type)
    return (layout.offset, *type.shape, *layout.strides)


@fold.of(memref.Dim)
def fold_dim(op: memref.Dim) -> Folded:
    """A size comes from the type, or from the op that made the buffer."""
    type, dim = op.source.type, constant_int(op.index)
    if dim is None or not isinstance(type, MemRefType) or not 0 <= dim < type.rank:
        return None
    if type.shape[dim] != DYNAMIC:
        return IntegerAttr(type.shape[dim], INDEX)
    match op.source.owner:
        case (
            memref.AllocLike(dynamic_sizes=sizes)
            | memref.View(sizes=sizes)
            | memref.SubView(sizes=sizes)
        ):
            return sizes[type.dynamic_dims.index(dim)]
    return skip_casts(op, (0,))


@canonicalize.on(memref.Dim)
def load_dim_of_reshape(op: memref.Dim, rw: Rewriter) -> None:
    """dim(reshape(x, shape), i) -> shape[i], read before anything can overwrite it."""
    reshape, index = op.source.owner, op.index
    if not isinstance(reshape, memref.Reshape):
        return
    # In another block, the index may be in bounds only when that block runs.
    if op.block is not reshape.block and flat_position([index], reshape.shape.type.shape) is None:
        return
    if index.block is reshape.block:
        if index.op is not None and reshape.is_before(index.op):
            return
    elif op.block is not reshape.block and (
        index.block.region is reshape.block.region or not index.block.region.contains(reshape)
    ):
        return
    rw.after(reshape)
    size = rw.add(memref.Load(reshape.shape, [index]))
    rw.replace(op, size if size.type is INDEX else rw.add(arith.IndexCast(size, INDEX)))


@fold.of(memref.Rank)
def fold_rank(op: memref.Rank) -> Folded:
    """The rank of a ranked buffer is a constant."""
    type = op.memref.type
    return IntegerAttr(type.rank, INDEX) if isinstance(type, MemRefType) else None


@fold.of(memref.AssumeAlignment)
def fold_assume_alignment(op: memref.AssumeAlignment) -> Folded:
    """The same assumption twice is made once."""
    inner = op.memref.owner
    is_repeated = isinstance(inner, memref.AssumeAlignment) and inner.alignment == op.alignment
    return op.memref if is_repeated else None


@fold.of(memref.ExtractStridedMetadata)
def fold_cast_into_metadata(op: memref.ExtractStridedMetadata) -> Folded:
    """metadata(cast(x)) -> metadata(x)."""
    source = uncast(op.source)
    if source is None:
        return None
    op.source = source
    return IN_PLACE


@canonicalize.on(memref.ExtractStridedMetadata)
def use_static_metadata(op: memref.ExtractStridedMetadata, rw: Rewriter) -> None:
    """An offset, size or stride that the type states is a constant; the rest need no cast."""
    for result, extent in zip(op.results[1:], static_metadata(op.source.type), strict=True):
        if extent != DYNAMIC and result.users:
            rw.replace_uses(result, rw.index(extent))
    source = ranked_source(op.source)
    if source is not op.source and isinstance(source.type, MemRefType) and source.type.strided:
        rw.set_operand(op, 0, source)
