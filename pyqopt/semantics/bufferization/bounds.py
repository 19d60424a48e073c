"""The sizes of the bufferization dialect's results."""

from pyqopt.analysis.bounds import Bounds, Linear, dim_range
from pyqopt.dialects import bufferization
from pyqopt.ir import Value
from pyqopt.semantics.shared import bounds as shaped

dim_range.of(bufferization.ToTensor, bufferization.ToBuffer, bufferization.Clone)(shaped.same_dim)


@dim_range.of(bufferization.AllocTensor)
def alloc_tensor_dim(
    op: bufferization.AllocTensor, value: Value, dim: int, bounds: Bounds
) -> Linear:
    return bounds.dim(op.copy, dim) if op.copy else shaped.allocated_dim(op, value, dim, bounds)
