"""Patterns of dispatch tensors. They are on base classes, so iree_tensor_ext shares them."""

from pyqopt.analysis.constants import constant_int, with_constants
from pyqopt.dialects import tensor
from pyqopt.dialects.iree_tensor_ext import TensorAccess, TensorLoad, TensorStore
from pyqopt.dialects.slices import slice_fields
from pyqopt.ir import DYNAMIC, TensorType, Value
from pyqopt.rewrite import Rewriter, canonicalize
from pyqopt.semantics.tensor.canonicalize.common import before_cast, cast_to, replace_casting

_Lists = dict[str, list[Value | int]]


def _refined(op: TensorAccess, known: TensorType) -> tuple[_Lists, TensorType] | None:
    """The op's lists and tensor type with all constants static; None if they already are."""
    kept, sizes = op.kept_dims, with_constants(op.mixed_sizes)
    if kept is None:
        return None
    for dim, size in zip(kept, known.shape, strict=True):
        sizes[dim] = sizes[dim] if size == DYNAMIC else size
    offsets, strides = with_constants(op.mixed_offsets), with_constants(op.mixed_strides)
    type = known.with_shape([n if isinstance(n := sizes[dim], int) else DYNAMIC for dim in kept])
    old = op.mixed_offsets, op.mixed_sizes, op.mixed_strides, op.tensor.type
    if old == (offsets, sizes, strides, type):
        return None
    return {"offsets": offsets, "sizes": sizes, "strides": strides}, type


@canonicalize.on(TensorLoad)
def refine_load(op: TensorLoad, rw: Rewriter) -> None:
    """Constant offsets, sizes and strides become static."""
    if refined := _refined(op, op.result.type):
        lists, type = refined
        new = op.__class__(op.source, op.source_dims, type, **slice_fields(**lists))
        replace_casting(rw, op, new.with_attributes(op.attributes))


@canonicalize.on(TensorStore)
def refine_store(op: TensorStore, rw: Rewriter) -> None:
    """Constant offsets, sizes and strides become static; store(cast(x)) -> store(x)."""
    value = before_cast(op.value)
    if refined := _refined(op, value.type):
        lists, type = refined
        new = op.__class__(
            cast_to(rw, value, type), op.target, op.target_dims, **slice_fields(**lists)
        )
        rw.replace(op, new.with_attributes(op.attributes))


@canonicalize.on(TensorLoad)
def take_dims_from_load(op: TensorLoad, rw: Rewriter) -> None:
    """dim(load(sizes), i) -> sizes[i]."""
    kept = op.kept_dims or []
    for user in list(op.result.users):
        dim = constant_int(user.index) if isinstance(user, tensor.Dim) else None
        if dim is not None and 0 <= dim < len(kept):
            rw.replace(user, rw.index(op.mixed_sizes[kept[dim]]))
