"""Patterns that remove or shrink pads.

An "undef" pad yields `ub.poison`. Only what such a pad adds may become arbitrary data.
"""

from pyqopt.dialects import bufferization, tensor
from pyqopt.dialects.slices import slice_fields
from pyqopt.ir import Value
from pyqopt.rewrite import PatternSet, Rewriter
from pyqopt.rewrite.shapes import reified_sizes
from pyqopt.semantics.tensor.canonicalize import casts, pads, shapes
from pyqopt.semantics.tensor.canonicalize.common import replace_casting, same_scalar
from pyqopt.semantics.tensor.padding.contents import (
    Contents,
    is_undef,
    outside_scalar,
    removable_padding,
    uniform_contents,
    uniform_tensor,
)
from pyqopt.semantics.tensor.padding.windows import (
    grown_window,
    has_constant_overlap,
    lies_in_padding,
    lies_in_source,
    minus,
    swap_slice_and_pad,
)
from pyqopt.syntax import split_mixed

pad_cleanup = PatternSet()
"""Rewrites that remove or shrink pads. They leave `nofold` pads alone."""

pad_cleanup.on(tensor.Pad)(pads.drop_zero_pad)
pad_cleanup.on(tensor.Cast)(casts.merge_casts)
# A fill must not stay, and cost its buffer, just for its size to be read.
pad_cleanup.on(tensor.Dim)(shapes.read_dim_earlier)


@pad_cleanup.on(tensor.Pad)
def grow_slice(op: tensor.Pad, rw: Rewriter) -> None:
    """pad(slice(x), undef) -> a larger slice of x, if x is sure to be large enough."""
    slice, value = op.source.owner, removable_padding(op)
    if value is None or not is_undef(value) or not isinstance(slice, tensor.ExtractSlice):
        return
    if window := grown_window(rw, slice, op):
        _replace_by_slice(rw, op, slice, slice.source, *window)


def _replace_by_slice(
    rw: Rewriter,
    op: tensor.Pad | tensor.ExtractSlice,
    like: tensor.ExtractSlice,
    source: Value,
    offsets: list[Value | int],
    sizes: list[Value | int],
) -> None:
    """Replace `op` by a slice of `source` that has the strides and dropped dimensions of `like`."""
    shape = split_mixed(sizes)[1]
    type = op.result.type.with_shape([shape[dim] for dim in like.kept_dims])
    new = tensor.ExtractSlice(source, type, **slice_fields(offsets, sizes, like.mixed_strides))
    replace_casting(rw, op, new)


@pad_cleanup.on(tensor.Pad)
def fill_instead(op: tensor.Pad, rw: Rewriter) -> None:
    """pad(fill(v), v or undef) -> fill(v); pad(empty, v) -> fill(v); pad(empty, undef) -> empty.

    Slices, casts and other such pads may stand between. Other users keep the old tensor.
    """
    if contents := uniform_contents(op.result):
        _replace_by_uniform(rw, op, contents)


def _replace_by_uniform(
    rw: Rewriter, op: tensor.Pad | tensor.ExtractSlice, contents: Contents
) -> None:
    sizes = reified_sizes(rw, op.result)
    assert sizes is not None
    rw.replace(op, uniform_tensor(rw, op, contents, sizes))


@pad_cleanup.on(tensor.Pad)
def merge_pads(op: tensor.Pad, rw: Rewriter) -> None:
    """pad(pad(x, v or undef), v or undef) -> pad(x, v)."""
    inner = op.source.owner
    if not isinstance(inner, tensor.Pad):
        return
    value, inner_value = removable_padding(op), removable_padding(inner)
    if value is None or inner_value is None:
        return
    if is_undef(inner_value) or same_scalar(value, inner_value):
        pads.merge_pads(op, inner, None, rw)
    elif is_undef(value):
        pads.merge_pads(op, inner, outside_scalar(rw, inner_value), rw)


@pad_cleanup.on(tensor.ExtractSlice)
def slice_before_pad(op: tensor.ExtractSlice, rw: Rewriter) -> None:
    """slice(pad(x)) -> a slice of x, a fill, or a smaller pad if nothing else needs the large."""
    pad = op.source.owner
    if not isinstance(pad, tensor.Pad) or pad.nofold or pads.crops(pad):
        return
    if pad.source.type.encoding is not pad.result.type.encoding:
        return
    if lies_in_source(op, pad):
        offsets = [minus(rw, *pair) for pair in zip(op.mixed_offsets, pad.mixed_low, strict=True)]
        _replace_by_slice(rw, op, op, pad.source, offsets, op.mixed_sizes)
    elif (value := removable_padding(pad)) is not None:
        if lies_in_padding(op, pad):
            _replace_by_uniform(rw, op, Contents(None if is_undef(value) else value))
        elif pad.result.has_one_use and has_constant_overlap(op, pad):
            swap_slice_and_pad(op, pad, rw)


@pad_cleanup.on(bufferization.AllocTensor)
def drop_unused_allocation(op: bufferization.AllocTensor, rw: Rewriter) -> None:
    """An alloc_tensor that a removed pad leaves unused would still cost a buffer."""
    if op.is_unused:
        rw.erase(op)
