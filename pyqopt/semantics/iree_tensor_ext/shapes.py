"""The sizes of loaded and stored tensors. The entry is on a base class, so flow shares it."""

from pyqopt.analysis.shapes import Shapes, dims, shapes, with_dynamic_sizes
from pyqopt.dialects.iree_tensor_ext import BitCast, TensorAccess


@shapes.of(TensorAccess)
def accessed_shape(op: TensorAccess) -> Shapes:
    sizes = [op.mixed_sizes[number] for number in op.kept_dims or ()]
    if op.results:
        return Shapes([sizes])
    return Shapes(equal=list(zip(dims(op.tensor), sizes, strict=False)))


@shapes.of(BitCast)
def cast_shape(op: BitCast) -> Shapes:
    return Shapes([with_dynamic_sizes(op.result, op.result_dims)])
