"""Tensor ops touch no memory, but some may run only where their indices are in bounds."""

from pyqopt.analysis.constants import constant_int
from pyqopt.analysis.effects import speculatable
from pyqopt.dialects import tensor
from pyqopt.ir import TensorType, Value


def _is_below(index: Value, bound: int) -> bool:
    known = constant_int(index)
    return known is not None and 0 <= known < bound


@speculatable.of(tensor.Dim)
def dim_exists(op: tensor.Dim) -> bool:
    return isinstance(op.source.type, TensorType) and _is_below(op.index, op.source.type.rank)


@speculatable.of(tensor.Extract, tensor.Insert)
def element_exists(op: tensor.Extract | tensor.Insert) -> bool:
    whole = op.tensor if isinstance(op, tensor.Extract) else op.dest
    return all(map(_is_below, op.indices, whole.type.shape))
