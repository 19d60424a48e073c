"""The sizes of the results of iree_encoding's ops."""

from pyqopt.analysis.shapes import Shapes, cast_shapes, shapes, with_dynamic_sizes
from pyqopt.dialects import iree_encoding

shapes.of(iree_encoding.SetEncoding)(cast_shapes)


@shapes.of(iree_encoding.UnsetEncoding)
def decoded_shape(op: iree_encoding.UnsetEncoding) -> Shapes:
    return Shapes([with_dynamic_sizes(op.result, op.result_dims)])
