"""Tensor ops touch no memory, but a dimension can be asked for only where it exists."""

from pyqopt.analysis.constants import constant_int
from pyqopt.analysis.effects import speculatable
from pyqopt.dialects import tensor
from pyqopt.ir import TensorType


@speculatable.of(tensor.Dim)
def dim_is_in_range(op: tensor.Dim) -> bool:
    type, index = op.source.type, constant_int(op.index)
    return isinstance(type, TensorType) and index is not None and 0 <= index < type.rank
