"""The sizes of copied tensors."""

from pyqopt.analysis.bounds import Bounds, Linear, dim_range
from pyqopt.dialects import dma
from pyqopt.ir import Value


@dim_range.of(dma.StartTensorCopy)
def copy_dim(op: dma.StartTensorCopy, value: Value, dim: int, bounds: Bounds) -> Linear:
    return bounds.dim(op.copy, dim) + bounds.of(op.mixed_high_pad[dim])


@dim_range.of(dma.WaitForTensorCopy)
def finished_copy_dim(op: dma.WaitForTensorCopy, value: Value, dim: int, bounds: Bounds) -> Linear:
    return bounds.dim(op.transfer_tensor, dim)
