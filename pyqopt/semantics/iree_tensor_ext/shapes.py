"""The shapes of loaded tensors. The entry is on a base class, so iree_tensor_ext shares it."""

from pyqopt.dialects.iree_tensor_ext import TensorLoad
from pyqopt.rewrite.rewriter import Rewriter
from pyqopt.rewrite.shapes import Shape, reify


@reify.of(TensorLoad)
def loaded_shape(op: TensorLoad, rw: Rewriter) -> list[Shape] | None:
    return None if op.kept_dims is None else [[op.mixed_sizes[dim] for dim in op.kept_dims]]
