"""The sizes of the results of iree_vector_ext's ops."""

from pyqopt.analysis.shapes import cast_shapes, shapes
from pyqopt.dialects import iree_vector_ext

shapes.of(iree_vector_ext.ToLayout)(cast_shapes)
