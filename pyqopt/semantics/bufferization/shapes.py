"""The sizes of bufferization ops."""

from pyqopt.analysis.shapes import (
    Shapes,
    cast_shapes,
    dims,
    init_shapes,
    same_sizes,
    shapes,
    with_dynamic_sizes,
)
from pyqopt.dialects import bufferization

shapes.of(bufferization.ToTensor, bufferization.ToBuffer, bufferization.Clone)(cast_shapes)


@shapes.of(bufferization.AllocTensor)
def allocated_shape(op: bufferization.AllocTensor) -> Shapes:
    return Shapes([dims(op.copy) if op.copy else with_dynamic_sizes(op.result, op.dynamic_sizes)])


@shapes.of(bufferization.MaterializeInDestination)
def destination_shape(op: bufferization.MaterializeInDestination) -> Shapes:
    return Shapes(init_shapes(op), same_sizes(op.source, op.dest))
