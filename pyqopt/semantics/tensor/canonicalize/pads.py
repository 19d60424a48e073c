"""Pads: dropping, merging and making them static. Every new type keeps the pad's encoding."""

from pyqopt.analysis.constants import constant_int, with_constants
from pyqopt.analysis.effects import is_effect_free
from pyqopt.dialects import tensor
from pyqopt.dialects.slices import Mixed
from pyqopt.ir import DYNAMIC, TensorType, Value, compatible_extents
from pyqopt.rewrite import Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.tensor.canonicalize.common import (
    before_cast,
    most_static,
    replace_casting,
    same_scalar,
)
from pyqopt.syntax import split_mixed


def is_zero(amounts: Mixed) -> bool:
    return all(constant_int(amount) == 0 for amount in amounts)


def crops(op: tensor.Pad) -> bool:
    """Whether a constant or the types show an amount to be negative. Others are taken not to be."""
    sizes = zip(op.source.type.shape, op.result.type.shape, strict=True)
    return any(DYNAMIC != after < before for before, after in sizes) or any(
        (constant_int(amount) or 0) < 0 for amount in (*op.mixed_low, *op.mixed_high)
    )


def uniform_padding(op: tensor.Pad) -> Value | None:
    """The one value that the pad adds, if adding it is all that the pad does."""
    return op.padding_value if not crops(op) and is_effect_free(op) else None


def repad(op: tensor.Pad, source: Value, low: Mixed, high: Mixed, type: TensorType) -> tensor.Pad:
    """A new pad that takes over the body, `nofold` and attributes of one about to be erased."""
    new = tensor.Pad.build(source, low, high, op.body.take(), type, op.nofold)
    return new.with_attributes(op.attributes)


def _refined_type(op: tensor.Pad, source: TensorType, low: Mixed, high: Mixed) -> TensorType | None:
    """The result type with what these operands add to it; None if they contradict it."""
    inferred = op.infer_shape(source.shape, split_mixed(low)[1], split_mixed(high)[1])
    type = op.result.type
    if not compatible_extents(inferred, type.shape) or crops(op):
        return None
    return type.with_shape(most_static(inferred, type.shape))


@fold.of(tensor.Pad)
def fold_pad(op: tensor.Pad) -> Folded:
    """pad(x) -> x, where both have one static type."""
    type = op.result.type
    is_same = type is op.source.type and type.is_static
    return op.source if is_same and not op.nofold and not crops(op) else None


@canonicalize.on(tensor.Pad)
def drop_zero_pad(op: tensor.Pad, rw: Rewriter) -> None:
    """pad(x) by 0 -> cast(x)."""
    source, type = op.source, op.result.type
    if op.nofold or not is_zero([*op.mixed_low, *op.mixed_high]):
        return
    if source.type.encoding is type.encoding and compatible_extents(source.type.shape, type.shape):
        rw.replace(op, source if source.type is type else tensor.Cast(source, type))


@canonicalize.on(tensor.Pad)
def pad_before_cast(op: tensor.Pad, rw: Rewriter) -> None:
    """pad(cast(x)) -> cast(pad(x))."""
    x, low, high = before_cast(op.source), op.mixed_low, op.mixed_high
    if x is not op.source and (type := _refined_type(op, x.type, low, high)):
        replace_casting(rw, op, repad(op, x, low, high, type))


@canonicalize.on(tensor.Pad)
def refine_pad_by_cast(op: tensor.Pad, rw: Rewriter) -> None:
    """cast(pad(x)) -> pad(x), of the more static type."""
    if not op.result.has_one_use:
        return
    (cast,) = op.result.users
    # A cast in another block may hold only when that block runs.
    if isinstance(cast, tensor.Cast) and cast.only_refines and cast.parent is op.parent:
        type = cast.dest.type
        assert isinstance(type, TensorType)
        new = rw.add(repad(op, op.source, op.mixed_low, op.mixed_high, type))
        rw.replace(cast, new)
        rw.erase(op)


def _plain_slice_under(pad: tensor.Pad) -> tensor.ExtractSlice | None:
    """The unit-stride, full-rank slice that a high-only pad extends."""
    slice = pad.source.owner
    if not isinstance(slice, tensor.ExtractSlice) or slice.is_rank_reducing:
        return None
    has_unit_strides = all(constant_int(stride) == 1 for stride in slice.mixed_strides)
    return slice if has_unit_strides and is_zero(pad.mixed_low) else None


@canonicalize.on(tensor.Pad)
def merge_orthogonal_pads(op: tensor.Pad, rw: Rewriter) -> None:
    """pad(slice(pad(slice(x)))) -> pad(slice(x)), where each pair has its own dimensions."""
    slice = _plain_slice_under(op)
    first = slice.source.owner if slice else None
    if slice is None or not isinstance(first, tensor.Pad) or first.nofold:
        return
    first_slice = _plain_slice_under(first)
    value, first_value = uniform_padding(op), uniform_padding(first)
    if not (first_slice and value and first_value and same_scalar(value, first_value)):
        return
    offsets, sizes, high = slice.mixed_offsets, slice.mixed_sizes, op.mixed_high
    for dim, first_high in enumerate(first.mixed_high):
        first_offset = first_slice.mixed_offsets[dim]
        if is_zero([high[dim], offsets[dim]]):
            offsets[dim] = first_offset
        elif not is_zero([first_high, first_offset]):
            return
        if not is_zero([first_high]):
            if constant_int(sizes[dim]) != first.result.type.shape[dim]:
                return
            sizes[dim], high[dim] = first_slice.mixed_sizes[dim], first_high
    merged = rw.add(tensor.ExtractSlice.build(first_slice.source, offsets, sizes))
    type = _refined_type(op, merged.type, op.mixed_low, high) or op.result.type
    replace_casting(rw, op, repad(op, merged, op.mixed_low, high, type))


@canonicalize.on(tensor.Pad)
def make_pad_static(op: tensor.Pad, rw: Rewriter) -> None:
    """pad(x) by constants -> cast(pad(x)), where that makes the type more static."""
    if op.result.type.is_static:
        return
    low, high = with_constants(op.mixed_low), with_constants(op.mixed_high)
    type = _refined_type(op, op.source.type, low, high)
    if type is not None and type is not op.result.type:
        replace_casting(rw, op, repad(op, op.source, low, high, type))


def merge_pads(outer: tensor.Pad, inner: tensor.Pad, padding: Value | None, rw: Rewriter) -> None:
    """Replace `outer` by one pad of the source of `inner`: with `padding`, or its own body."""
    from pyqopt.rewrite.shapes import total  # Few runs need it.

    high, low = (
        [total(rw, [a, b]) for a, b in zip(mine, theirs, strict=True)]
        for mine, theirs in (
            (outer.mixed_high, inner.mixed_high),
            (outer.mixed_low, inner.mixed_low),
        )
    )
    type = _refined_type(outer, inner.source.type, low, high) or outer.result.type
    new = tensor.Pad.build(inner.source, low, high, padding or outer.body.take(), type)
    replace_casting(rw, outer, new.with_attributes(outer.attributes))


@canonicalize.on(tensor.Pad)
def merge_equal_pads(op: tensor.Pad, rw: Rewriter) -> None:
    """pad(pad(x, v), v) -> pad(x, v)."""
    inner = op.source.owner
    if isinstance(inner, tensor.Pad) and not op.nofold and not inner.nofold:
        value = uniform_padding(op)
        if value is not None and value is uniform_padding(inner):
            merge_pads(op, inner, None, rw)
