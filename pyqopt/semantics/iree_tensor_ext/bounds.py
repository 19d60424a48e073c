"""The sizes of loaded tensors. The entry is on a base class, so iree_tensor_ext shares it."""

from pyqopt.analysis.bounds import Bounds, Linear, dim_range
from pyqopt.dialects.iree_tensor_ext import TensorLoad
from pyqopt.ir import Value


@dim_range.of(TensorLoad)
def loaded_dim(op: TensorLoad, value: Value, dim: int, bounds: Bounds) -> Linear | None:
    return None if op.kept_dims is None else bounds.of(op.mixed_sizes[op.kept_dims[dim]])
