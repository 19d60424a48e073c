"""Masks that are known, masks that are rearranged, and `vector.mask`."""

from collections.abc import Sequence
from typing import Any

from pyqopt.analysis.constants import constant_int, scalar_or_splat
from pyqopt.dialects import arith, vector
from pyqopt.ir import FALSE, TRUE, Op, Value, VectorType
from pyqopt.rewrite import Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.vector.canonicalize.constants import all_bits
from pyqopt.semantics.vector.canonicalize.lanes import UNIT

_BoxMask = vector.ConstantMask | vector.CreateMask

_LARGEST_VSCALE_FACTOR = 2**31
"""Past this, a product with vscale might wrap around."""


def is_all_set(mask: Value) -> bool:
    return scalar_or_splat(mask) is TRUE


def is_all_clear(mask: Value) -> bool:
    if isinstance(inner := mask.owner, vector.CreateMask):
        return any(size is not None and size <= 0 for size in map(constant_int, inner.operands))
    return scalar_or_splat(mask) is FALSE


def _constant_mask(sizes: Sequence[int], type: VectorType) -> vector.ConstantMask:
    """The sizes are clamped to the dimensions."""
    clamped = [min(size, extent) for size, extent in zip(sizes, type.shape or [1], strict=True)]
    return vector.ConstantMask(clamped if min(clamped) > 0 else [0] * len(clamped), type)


def _with_dims(mask: _BoxMask, dims: Sequence[int], type: VectorType) -> Op:
    """The same kind of mask, with only these of its sizes."""
    sizes: list[Any] = [mask.mask_dim_sizes[dim] for dim in dims]
    return (vector.CreateMask if mask.operands else vector.ConstantMask)(sizes, type)


@fold.of(vector.ConstantMask)
def fold_constant_mask(op: vector.ConstantMask) -> Folded:
    """A mask that is all set or all clear is a splat."""
    sizes, type = tuple(op.mask_dim_sizes), op.result.type
    return all_bits(type, any(sizes)) if not any(sizes) or sizes == (type.shape or (1,)) else None


def _vscale_factor(size: Value) -> int | None:
    match size.owner:
        case vector.VScale():
            return 1
        case arith.MulI(lhs=lhs, rhs=rhs) if isinstance(lhs.owner, vector.VScale):
            return constant_int(rhs)
    return None


def _static_size(size: Value, dim: vector.Dim) -> int | None:
    """A size for `vector.constant_mask` that sets the same lanes, once it is clamped."""
    (extent, is_scalable), known = dim, constant_int(size)
    if known is not None:
        return None if is_scalable and known > 0 else known
    factor = _vscale_factor(size)
    return extent if factor is not None and extent <= factor < _LARGEST_VSCALE_FACTOR else None


@canonicalize.on(vector.CreateMask)
def make_mask_constant(op: vector.CreateMask, rw: Rewriter) -> None:
    """create_mask(constants) -> constant_mask; n * vscale fills a dimension of at most [n]."""
    type = op.result.type
    sizes = map(_static_size, op.operands, vector.vector_dims(type) or [UNIT])
    known = [size for size in sizes if size is not None]
    if len(known) == len(op.operands):
        rw.replace(op, _constant_mask(known, type))


@canonicalize.on(vector.Extract)
def extract_from_mask(op: vector.Extract, rw: Rewriter) -> None:
    """create_mask(a, b)[i] -> create_mask(b) if i < a, and all clear if not."""
    mask, type, depth = op.source.owner, op.result.type, len(op.static_position)
    if not (isinstance(mask, vector.CreateMask) and isinstance(type, VectorType)):
        return
    if depth == op.source.type.rank:
        return
    is_clear, is_inside = is_all_clear(op.source), True
    dims, bounds = vector.vector_dims(op.source.type), map(constant_int, mask.operands)
    for index, bound, (extent, is_scalable) in zip(op.position, bounds, dims, strict=False):
        if bound is not None and isinstance(index, int):
            is_clear |= index >= bound
        else:
            is_inside &= bound is not None and bound >= extent and not is_scalable
    if is_clear:
        rw.replace(op, rw.constant(all_bits(type, False)))
    elif is_inside:
        rw.replace(op, vector.CreateMask(mask.operands[depth:], type))


@canonicalize.on(vector.ExtractStridedSlice)
def slice_mask(op: vector.ExtractStridedSlice, rw: Rewriter) -> None:
    """slice(mask(a), offset) -> mask(a - offset)."""
    mask, type = op.source.owner, op.result.type
    offsets = [*op.offsets, *[0] * (type.rank - len(op.offsets))]
    if isinstance(mask, vector.ConstantMask):
        left = [size - offset for size, offset in zip(mask.mask_dim_sizes, offsets, strict=True)]
        rw.replace(op, _constant_mask(left, type))
    elif isinstance(mask, vector.CreateMask):
        sizes = [
            rw.add(arith.SubI(size, rw.index(offset))) if offset else size
            for size, offset in zip(mask.operands, offsets, strict=True)
        ]
        rw.replace(op, vector.CreateMask(sizes, type))


@canonicalize.on(vector.Transpose)
def transpose_mask(op: vector.Transpose, rw: Rewriter) -> None:
    """transpose(mask(a, b)) -> mask(b, a)."""
    if isinstance(mask := op.vector.owner, _BoxMask) and op.permutation:
        rw.replace(op, _with_dims(mask, op.permutation, op.result.type))


@canonicalize.on(vector.ShapeCast)
def drop_trailing_unit_dims_of_mask(op: vector.ShapeCast, rw: Rewriter) -> None:
    """shape_cast(mask(a, 1)) -> mask(a), if the cast only drops the last dimensions."""
    mask, type = op.source.owner, op.result.type
    if not (isinstance(mask, _BoxMask) and type.rank):
        return
    dropped = [constant_int(size) == 1 for size in mask.mask_dim_sizes[type.rank :]]
    old, new = vector.vector_dims(op.source.type), vector.vector_dims(type)
    if all(dropped) and old == new + [UNIT] * len(dropped):
        rw.replace(op, _with_dims(mask, range(type.rank), type))


@canonicalize.on(vector.Mask)
def remove_needless_mask(op: vector.Mask, rw: Rewriter) -> None:
    """mask(all set){f} -> f; with no op inside, mask{x} -> x or select(mask, x, passthru)."""
    block = op.mask_region.block
    if is_all_set(op.mask) or (op.masked_op is None and op.passthru is None):
        rw.replace(op, rw.inline_body(block, op))
    elif op.masked_op is None and op.passthru is not None:
        if vector.vector_dims(op.passthru.type) == vector.vector_dims(op.mask.type):
            rw.replace(op, arith.Select(op.mask, block.terminator.operands[0], op.passthru))
