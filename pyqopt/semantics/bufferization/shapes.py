"""The result shapes of bufferization ops."""

from pyqopt.dialects import bufferization
from pyqopt.ir import TensorType
from pyqopt.rewrite.rewriter import Rewriter
from pyqopt.rewrite.shapes import Shape, reify, sizes
from pyqopt.syntax import join_mixed


@reify.of(bufferization.AllocTensor)
def allocated_shape(op: bufferization.AllocTensor, rw: Rewriter) -> list[Shape] | None:
    type = op.result.type
    if not isinstance(type, TensorType):
        return None
    return [sizes(rw, op.copy) if op.copy else join_mixed(op.dynamic_sizes, type.shape)]


@reify.of(bufferization.MaterializeInDestination)
def destination_shape(
    op: bufferization.MaterializeInDestination, rw: Rewriter
) -> list[Shape] | None:
    return [sizes(rw, op.dest)] if isinstance(op.dest.type, TensorType) else None
