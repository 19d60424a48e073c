"""The types of views, and which memref types can stand for each other."""

from collections.abc import Collection, Sequence

from pyqopt.dialects.reshapes import Reassociation, collapsed_shape
from pyqopt.dialects.slices import Mixed, dropped_dims
from pyqopt.ir import (
    DYNAMIC,
    AnyMemRefType,
    MemRefType,
    StridedLayout,
    Type,
    add_extents,
    compatible_extents,
    multiply_extents,
    row_major_strides,
)


def strides_of(type: MemRefType) -> StridedLayout:
    """The strides and offset of a type that is known to have them."""
    strided = type.strided
    assert strided is not None, f"{type} is not strided"
    return strided


def static_extents(items: Mixed) -> list[int]:
    """A mixed list with DYNAMIC for each value."""
    return [item if isinstance(item, int) else DYNAMIC for item in items]


def has_identity_layout(type: MemRefType) -> bool:
    """Whether the layout is absent, or is the one strided layout that is the identity map."""
    return type.layout is None or type.layout is StridedLayout((1,))


def is_contiguous(type: MemRefType) -> bool:
    """Whether the type shows that the elements lie in row-major order, with no gaps."""
    if type.layout is None or type.strided is None:
        return type.layout is None
    dims = zip(type.shape, type.strided.strides, row_major_strides(type.shape), strict=True)
    return all(size == 1 or stride == dense != DYNAMIC for size, stride, dense in dims)


def same_layout(a: MemRefType, b: MemRefType) -> bool:
    """Whether the strides and offsets are equal, however they are written."""
    return a.strided is b.strided and (a.strided is not None or a.layout is b.layout)


def equivalent(a: MemRefType, b: MemRefType) -> bool:
    """Whether two types differ at most in how their layouts are written."""
    return a.with_layout(b.layout) is b and same_layout(a, b)


def are_cast_compatible(source: Type, target: Type) -> bool:
    """Whether `memref.cast` is valid between these types; it may still fail at run time."""
    if not (isinstance(source, AnyMemRefType) and isinstance(target, AnyMemRefType)):
        return False
    if source.element is not target.element or source.space is not target.space:
        return False
    if not (isinstance(source, MemRefType) and isinstance(target, MemRefType)):
        return isinstance(source, MemRefType) or isinstance(target, MemRefType)
    if not compatible_extents(source.shape, target.shape):
        return False
    if source.layout is target.layout:
        return True
    a, b = source.strided, target.strided
    if a is None or b is None:
        return False
    return compatible_extents((a.offset, *a.strides), (b.offset, *b.strides))


def keeps_static_facts(source: Type, target: Type) -> bool:
    """Whether a ranked `source` states every size, stride and offset that `target` does.

    A cast between such types cannot fail, and its users can take the source instead.
    """
    if not (isinstance(source, MemRefType) and isinstance(target, MemRefType)):
        return False
    a, b = source.strided, target.strided
    if a is None or b is None or source.rank != target.rank or source.element is not target.element:
        return False
    known, claimed = (*source.shape, *a.strides, a.offset), (*target.shape, *b.strides, b.offset)
    return all(y in (x, DYNAMIC) for x, y in zip(known, claimed, strict=True))


def without_dims(type: MemRefType, dropped: Collection[int]) -> MemRefType:
    if not dropped:
        return type
    layout = strides_of(type)
    kept = [dim for dim in range(type.rank) if dim not in dropped]
    reduced = StridedLayout([layout.strides[dim] for dim in kept], layout.offset)
    return MemRefType([type.shape[dim] for dim in kept], type.element, reduced, type.space)


def subview_type(
    source: MemRefType,
    offsets: Mixed,
    sizes: Mixed,
    strides: Mixed,
    shape: Sequence[int] | None = None,
) -> MemRefType:
    """The type of a subview; with `shape`, unit dimensions are dropped to reach that shape."""
    layout = strides_of(source)
    offset = layout.offset
    for start, stride in zip(static_extents(offsets), layout.strides, strict=True):
        offset = add_extents(offset, multiply_extents(start, stride))
    steps = map(multiply_extents, layout.strides, static_extents(strides))
    full = MemRefType(
        static_extents(sizes), source.element, StridedLayout(steps, offset), source.space
    )
    if shape is None:
        return full
    dropped = dropped_dims(full.shape, shape)
    assert dropped is not None, f"{shape} is not a rank reduction of {full}"
    return without_dims(full, dropped)


def _unit_dims_to_drop(
    sizes: Sequence[int], full: Sequence[object], reduced: Sequence[object]
) -> list[int] | None:
    dropped, wanted = [], list(reduced)
    for dim in reversed(range(len(full))):
        if wanted and full[dim] == wanted[-1]:
            wanted.pop()
        elif sizes[dim] == 1:
            dropped.append(dim)
        else:
            return None
    return None if wanted else dropped[::-1]


def rank_reduction(full: MemRefType, reduced: MemRefType) -> list[int] | None:
    """The unit dimensions to drop from `full` to leave the sizes and strides of `reduced`.

    Among dimensions with equal strides, the earliest go.
    """
    ours, theirs = strides_of(full).strides, strides_of(reduced).strides
    dropped = _unit_dims_to_drop(
        full.shape,
        list(zip(full.shape, ours, strict=True)),
        list(zip(reduced.shape, theirs, strict=True)),
    )
    # MLIR also accepts sizes and strides that match under different choices of dimensions.
    if dropped is None and _unit_dims_to_drop(full.shape, ours, theirs) is not None:
        return dropped_dims(full.shape, reduced.shape)
    return dropped


def transposed_type(source: MemRefType, permutation: Sequence[int]) -> MemRefType:
    """The type whose dimension `i` is dimension `permutation[i]` of the source."""
    layout = strides_of(source)
    strided = StridedLayout([layout.strides[dim] for dim in permutation], layout.offset)
    return source.with_shape([source.shape[dim] for dim in permutation]).with_layout(strided)


def expanded_type(source: MemRefType, shape: Sequence[int], groups: Reassociation) -> MemRefType:
    if has_identity_layout(source):
        return MemRefType(shape, source.element, None, source.space)
    layout = strides_of(source)
    strides = [1] * len(shape)
    for group, stride in zip(groups, layout.strides, strict=True):
        for dim in reversed(group):
            strides[dim] = stride
            stride = multiply_extents(stride, shape[dim])
    return MemRefType(shape, source.element, StridedLayout(strides, layout.offset), source.space)


def collapsed_layout(
    source: MemRefType, groups: Reassociation, *, strict: bool = False
) -> StridedLayout | None:
    """None if a group is not contiguous, or if `strict` and the type does not show that it is."""
    layout, shape = source.strided, source.shape
    if layout is None:
        return None
    strides = []
    for group in groups:
        innermost = next((dim for dim in reversed(group) if shape[dim] != 1), group[0])
        # A dynamic size may turn out to be 1, and then its stride means nothing.
        is_known = shape[innermost] != DYNAMIC or innermost == group[0]
        stride = layout.strides[innermost] if is_known else DYNAMIC
        strides.append(stride)
        for dim in reversed(group[1:]):
            stride, outer = multiply_extents(stride, shape[dim]), layout.strides[dim - 1]
            if shape[dim - 1] == 1:
                continue
            if DYNAMIC in (stride, outer):
                if strict:
                    return None
            elif stride != outer:
                return None
    return StridedLayout(strides, layout.offset)


def is_guaranteed_collapsible(source: MemRefType, groups: Reassociation) -> bool:
    return source.layout is None or collapsed_layout(source, groups, strict=True) is not None


def collapsed_type(source: MemRefType, groups: Reassociation) -> MemRefType | None:
    """None if the type shows that a group is not contiguous."""
    result = source.with_shape(collapsed_shape(source.shape, groups))
    if has_identity_layout(source):
        return result.with_layout(None)
    layout = collapsed_layout(source, groups)
    return None if layout is None else result.with_layout(layout)
