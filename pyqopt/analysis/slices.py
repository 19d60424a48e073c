"""The offsets, sizes and strides of slice ops, on tensors, memrefs and bindings alike."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

from pyqopt.analysis.constants import constant_int, same_index, with_constants
from pyqopt.analysis.equivalence import signature
from pyqopt.dialects.slices import SliceFields, SliceLike, out_of_bounds, slice_fields
from pyqopt.ir import DYNAMIC, Pure, Value
from pyqopt.ir.traits import DependsOnParent
from pyqopt.syntax import split_mixed

_DEEPEST = 4
"""How many levels of defining ops are compared to show that two values are equal."""


class Box(NamedTuple):
    """The three lists of a slice, apart from any op."""

    offsets: list[Value | int]
    sizes: list[Value | int]
    strides: list[Value | int]

    @property
    def fields(self) -> SliceFields:
        """The constructor arguments of a slice op that takes this box."""
        return slice_fields(*self)

    def with_constants(self, allows_stride: Callable[[int], bool]) -> Self:
        """Constant operands become ints, where an op may state that int."""
        strides = with_constants(self.strides, allows_stride)
        return type(self)(with_constants(self.offsets), with_constants(self.sizes), strides)

    def with_shape(self, kept_dims: Iterable[int], shape: Iterable[int]) -> Self:
        """Adopt the static sizes of a shape that has only the dimensions `kept_dims`."""
        sizes = list(self.sizes)
        for dim, size in zip(kept_dims, shape, strict=True):
            if size != DYNAMIC:
                sizes[dim] = size
        return self._replace(sizes=sizes)

    def shape(self, kept_dims: Iterable[int]) -> list[int]:
        """The shape of the slice's type."""
        sizes = split_mixed(self.sizes)[1]
        return [sizes[dim] for dim in kept_dims]

    def is_out_of_bounds(self, shape: Sequence[int]) -> bool:
        """Whether a verifier would refuse the box as a slice of something of this shape."""
        if any(isinstance(offset, int) and offset < 0 for offset in self.offsets):
            return True
        return out_of_bounds(shape, *(split_mixed(items)[1] for items in self)) is not None


def box_of(slice: SliceLike) -> Box:
    return Box(slice.mixed_offsets, slice.mixed_sizes, slice.mixed_strides)


def is_corner(slice: SliceLike) -> bool:
    """Whether a slice starts at the origin and has unit strides."""
    return all(constant_int(offset) == 0 for offset in slice.mixed_offsets) and all(
        constant_int(stride) == 1 for stride in slice.mixed_strides
    )


def _entries(slice: SliceLike) -> list[Value | int]:
    return [*slice.mixed_offsets, *slice.mixed_sizes, *slice.mixed_strides]


def is_same_box(a: SliceLike, b: SliceLike) -> bool:
    """Whether two slices list the same values, or equal constants."""
    ours, theirs = _entries(a), _entries(b)
    return len(ours) == len(theirs) and all(map(same_index, ours, theirs))


def computes_same_box(
    a: SliceLike, b: SliceLike, resolve: Callable[[Value], Value] = lambda value: value
) -> bool:
    """Like `is_same_box`, but equal pure computations count too.

    `resolve` maps values that are known to be equal to the same one.
    """

    def same(x: Value | int, y: Value | int, depth: int = _DEEPEST) -> bool:
        if same_index(x, y):
            return True
        if isinstance(x, int) or isinstance(y, int):
            return False
        x, y = resolve(x), resolve(y)
        first, second = x.op, y.op
        if x is y or first is None or second is None or not depth:
            return x is y
        return (
            first.has(Pure)
            and not first.regions
            and (first.parent is second.parent or not first.has(DependsOnParent))
            and (signature(first), x.index) == (signature(second), y.index)
            and first.operand_types == second.operand_types
            and all(
                same(*pair, depth - 1) for pair in zip(first.operands, second.operands, strict=True)
            )
        )

    ours, theirs = _entries(a), _entries(b)
    return len(ours) == len(theirs) and all(map(same, ours, theirs))


def _ends_before(a: SliceLike, b: SliceLike) -> bool:
    """Whether, along some dimension, slice `a` ends before slice `b` starts."""
    for entries in zip(*box_of(a), b.mixed_offsets, b.mixed_strides, strict=True):
        match [constant_int(entry) for entry in entries]:
            case [int(offset), int(size), int(stride), int(other_offset), int(other_stride)]:
                if min(stride, other_stride) > 0 and offset + (size - 1) * stride < other_offset:
                    return True
    return False


def are_disjoint_boxes(a: SliceLike, b: SliceLike) -> bool:
    """Whether the constants show that two slices of one value share no element."""
    return _ends_before(a, b) or _ends_before(b, a)
