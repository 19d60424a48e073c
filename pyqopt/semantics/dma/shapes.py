"""The sizes of copied tensors and buffers."""

from pyqopt.analysis.shapes import Shapes, cast_shapes, dims, same_sizes, shapes, total
from pyqopt.dialects import dma

shapes.of(dma.WaitForTensorCopy)(cast_shapes)


@shapes.of(dma.StartTensorCopy)
def padded_shape(op: dma.StartTensorCopy) -> Shapes:
    parts = zip(dims(op.copy), op.mixed_high_pad, strict=True)
    return Shapes([[total(each) for each in parts]], reifies=False)


@shapes.of(dma.StartTransfer)
def transfer_sizes(op: dma.StartTransfer) -> Shapes:
    return Shapes(equal=same_sizes(op.source, op.dest))
