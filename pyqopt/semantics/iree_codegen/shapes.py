"""The sizes of the results of iree_codegen's ops."""

from pyqopt.analysis.shapes import Shapes, cast_shapes, dims, same_sizes, shapes
from pyqopt.dialects import iree_codegen

shapes.of(iree_codegen.FusionBarrier, iree_codegen.SwizzleHint)(cast_shapes)


@shapes.of(iree_codegen.LoadFromBuffer)
def loaded_shape(op: iree_codegen.LoadFromBuffer) -> Shapes:
    return Shapes([dims(op.buffer)])


@shapes.of(iree_codegen.StoreToBuffer)
def stored_shape(op: iree_codegen.StoreToBuffer) -> Shapes:
    return Shapes(equal=same_sizes(op.tensor, op.buffer))
