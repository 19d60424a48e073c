"""Where the lanes of a vector lie in row-major order, and where a broadcast takes them from."""

import math
from collections.abc import Sequence

from pyqopt.dialects import vector
from pyqopt.ir import Type, Value, VectorType

UNIT: vector.Dim = (1, False)
"""A dimension with one lane. `[1]` is not one: it has vscale lanes."""

MOST_LISTED_LANES = 4096
"""No rewrite writes out more lanes than this one by one, unless its input does."""

Box = list[range]
"""The indices that a part of a vector covers along each dimension."""


def lane_count(type: Type) -> tuple[int, int]:
    """The number of lanes, as a factor and a power of vscale. A scalar has one lane."""
    dims = vector.vector_dims(type)
    return math.prod(size for size, _ in dims), sum(is_scalable for _, is_scalable in dims)


def span(position: Sequence[int], whole: VectorType) -> range:
    """The lanes at a static position."""
    start = sum(index * math.prod(whole.shape[dim + 1 :]) for dim, index in enumerate(position))
    return range(start, start + math.prod(whole.shape[len(position) :]))


def coordinates(lane: int, shape: Sequence[int]) -> list[int]:
    return [lane // math.prod(shape[dim + 1 :]) % size for dim, size in enumerate(shape)]


def box_of(offsets: Sequence[int], sizes: Sequence[int], whole: VectorType) -> Box:
    """The dimensions past the end of the lists are taken whole."""
    listed = [range(offset, offset + size) for offset, size in zip(offsets, sizes, strict=True)]
    return listed + [range(size) for size in whole.shape[len(listed) :]]


def lanes_in(box: Box, whole: VectorType) -> list[int]:
    lanes = [0]
    for indices, size in zip(box, whole.shape, strict=True):
        lanes = [lane * size + index for lane in lanes for index in indices]
    return lanes


def is_static(op: vector.Positioned) -> bool:
    """Whether no index is dynamic or poison."""
    return all(index >= 0 for index in op.static_position)


def splatted_scalar(value: Value) -> Value | None:
    """The scalar that `value` is, or is a broadcast of."""
    inner = value.owner
    scalar = inner.source if isinstance(inner, vector.Broadcast) else value
    return None if isinstance(scalar.type, VectorType) else scalar


def are_same_splat(a: Value, b: Value) -> bool:
    scalar = splatted_scalar(a)
    return scalar is not None and scalar is splatted_scalar(b)


def broadcast_source(value: Value) -> Value | None:
    """The operand of a broadcast, or of a shape cast that only adds leading unit dimensions."""
    match value.owner:
        case vector.Broadcast(source=source):
            return source
        case vector.ShapeCast(source=source):
            old, new = vector.vector_dims(source.type), vector.vector_dims(value.type)
            return source if new == [UNIT] * (len(new) - len(old)) + old else None
    return None


def keeps_lane_order(op: vector.Transpose) -> bool:
    """Whether only unit dimensions change places, which makes the transpose a shape cast."""
    dims = vector.vector_dims(op.vector.type)
    order = [dim for dim in op.permutation if dims[dim] != UNIT]
    return order == sorted(order)
