"""Where a slice of a pad lies relative to the pad's source, and swapping the two."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from pyqopt.analysis.bounds import Bounds, Linear
from pyqopt.analysis.constants import constant_int
from pyqopt.dialects import tensor
from pyqopt.ir import AffineConstant, AffineDim, ShapedType, Value
from pyqopt.rewrite import Rewriter
from pyqopt.rewrite.affine import affine_apply, affine_max, affine_min
from pyqopt.rewrite.shapes import Shape, dim, total
from pyqopt.semantics.tensor.canonicalize.common import cast_to, most_static
from pyqopt.semantics.tensor.canonicalize.pads import is_zero
from pyqopt.syntax import split_mixed

_A, _B = AffineDim(0), AffineDim(1)

_Span = tuple[Linear, Linear, Linear]
"""The start and end of a slice, counted from a pad's source, and the size of that source."""


def padded_dims(pad: tensor.Pad) -> list[int]:
    amounts = zip(pad.mixed_low, pad.mixed_high, strict=True)
    return [index for index, both in enumerate(amounts) if not is_zero(both)]


def minus(rw: Rewriter, a: Value | int, b: Value | int) -> Value | int:
    return a if is_zero([b]) else affine_apply(rw, _A - _B, [a, b])


def _spans(slice: tensor.ExtractSlice, pad: tensor.Pad, bounds: Bounds) -> list[_Span] | None:
    """For each padded dimension, where a slice of the pad lies. None if a stride is unknown."""
    spans = []
    for index in padded_dims(pad):
        stride = constant_int(slice.mixed_strides[index])
        if stride is None or stride < 1:
            return None
        start = bounds.of(slice.mixed_offsets[index]) - bounds.of(pad.mixed_low[index])
        stop = start + (bounds.of(slice.mixed_sizes[index]) - 1) * stride + 1
        spans.append((start, stop, bounds.dim(pad.source, index)))
    return spans


def lies_in_source(slice: tensor.ExtractSlice, pad: tensor.Pad) -> bool:
    """Whether a slice of a pad is sure to hold none of the padding."""
    bounds = Bounds()
    spans = _spans(slice, pad, bounds)
    return spans is not None and all(
        bounds.is_at_most(0, start) and bounds.is_at_most(stop, size) for start, stop, size in spans
    )


def lies_in_padding(slice: tensor.ExtractSlice, pad: tensor.Pad) -> bool:
    """Whether a slice of a pad is sure to hold nothing but padding."""
    bounds = Bounds()
    return any(
        bounds.is_at_most(stop, 0) or bounds.is_at_most(size, start)
        for start, stop, size in _spans(slice, pad, bounds) or ()
    )


def can_swap(slice: tensor.ExtractSlice, pad: tensor.Pad) -> bool:
    """Whether a slice of a pad with one value is a pad of a slice."""
    return all(constant_int(slice.mixed_strides[index]) == 1 for index in padded_dims(pad))


def has_constant_overlap(slice: tensor.ExtractSlice, pad: tensor.Pad) -> bool:
    """Whether the two can be swapped with no arithmetic at run time."""
    lists = slice.mixed_offsets, slice.mixed_sizes, pad.mixed_low
    return can_swap(slice, pad) and all(
        index not in pad.source.type.dynamic_dims
        and all(constant_int(items[index]) is not None for items in lists)
        for index in padded_dims(pad)
    )


class Window(NamedTuple):
    """A box of a pad's result, as a box of its source and the padding around that."""

    offsets: Shape
    sizes: Shape
    low: Shape
    high: Shape


def clamp_to_source(rw: Rewriter, pad: tensor.Pad, offsets: Shape, sizes: Shape) -> Window:
    """The box of the source may be empty."""
    offsets, sizes = list(offsets), list(sizes)
    low: Shape = [0] * len(sizes)
    high: Shape = [0] * len(sizes)
    for index in padded_dims(pad):
        offset, size, before = offsets[index], sizes[index], pad.mixed_low[index]
        extent = dim(rw, pad.source, index)
        if not is_zero([before]):
            wanted = _at_least_zero(rw, minus(rw, before, offset))
            low[index] = affine_min(rw, [_A, _B], [wanted, size])
            offset = _at_least_zero(rw, minus(rw, offset, before))
        offsets[index] = affine_min(rw, [_A, _B], [extent, offset])
        room, rest = minus(rw, extent, offsets[index]), minus(rw, size, low[index])
        sizes[index] = affine_min(rw, [_A, _B], [room, rest])
        if isinstance(extent, int) and offsets[index] == extent:
            # mlir-opt refuses a static offset at the very end, even of an empty slice.
            offsets[index] = sizes[index] = 0
        if not is_zero([pad.mixed_high[index]]):
            high[index] = minus(rw, rest, sizes[index])
    return Window(offsets, sizes, low, high)


def pad_again(
    rw: Rewriter, pad: tensor.Pad, source: Value, window: Window, shape: Sequence[int]
) -> tensor.Pad:
    """Insert the pad of a window's box of the source. `shape` is what is known of the result."""
    assert isinstance(source.type, ShapedType)
    low, high = window.low, window.high
    inferred = pad.infer_shape(source.type.shape, split_mixed(low)[1], split_mixed(high)[1])
    type = pad.result.type.with_shape(most_static(inferred, shape))
    new = tensor.Pad.build(source, low, high, pad.body.clone(), type, pad.nofold)
    return rw.insert(new.with_attributes(pad.attributes))


def swap_slice_and_pad(slice: tensor.ExtractSlice, pad: tensor.Pad, rw: Rewriter) -> None:
    """slice(pad(x)) -> pad(slice(x)). Unlike a tile, the slice may have strides and drop sizes."""
    window = clamp_to_source(rw, pad, slice.mixed_offsets, slice.mixed_sizes)
    inner = tensor.ExtractSlice.build(pad.source, window.offsets, window.sizes, slice.mixed_strides)
    tile = pad_again(rw, pad, rw.add(inner), window, slice.static_sizes).result
    if slice.is_rank_reducing:
        # A slice here would be swapped with the new pad, for ever.
        starts = [0, *slice.kept_dims[1:]] if slice.kept_dims else []
        groups = [range(*ends) for ends in pairwise([*starts, len(window.sizes)])]
        tile = rw.add(tensor.CollapseShape.build(tile, groups))
    rw.replace(slice, cast_to(rw, tile, slice.result.type))


def _at_least_zero(rw: Rewriter, item: Value | int) -> Value | int:
    return affine_max(rw, [_A, AffineConstant(0)], [item])


def grown_window(
    rw: Rewriter, slice: tensor.ExtractSlice, pad: tensor.Pad
) -> tuple[Shape, Shape] | None:
    """The offsets and sizes of a slice grown by a pad's amounts, if it surely stays in bounds."""
    if slice.source.type.encoding is not pad.result.type.encoding:
        return None
    offsets, sizes, bounds = slice.mixed_offsets, slice.mixed_sizes, Bounds()
    amounts = {
        slice.kept_dims[index]: (pad.mixed_low[index], pad.mixed_high[index])
        for index in padded_dims(pad)
    }
    for index, (low, high) in amounts.items():
        start = bounds.of(offsets[index])
        stop = start + bounds.of(sizes[index]) + bounds.of(high)
        if not (
            constant_int(slice.mixed_strides[index]) == 1
            and (is_zero([low]) or bounds.is_at_most(bounds.of(low), start))
            and (is_zero([high]) or bounds.is_at_most(stop, bounds.dim(slice.source, index)))
        ):
            return None
    for index, (low, high) in amounts.items():
        offsets[index] = minus(rw, offsets[index], low)
        sizes[index] = total(rw, [low, sizes[index], high])
    return offsets, sizes
