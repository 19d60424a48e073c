"""The sizes of the results of iree_gpu's ops."""

from pyqopt.analysis.shapes import Shapes, cast_shapes, dims, shapes
from pyqopt.dialects import iree_gpu

shapes.of(iree_gpu.BufferResourceCast)(cast_shapes)


@shapes.of(iree_gpu.ValueBarrier)
def passed_shapes(op: iree_gpu.ValueBarrier) -> Shapes:
    return Shapes([dims(each) for each in op.inputs], reifies=False)
