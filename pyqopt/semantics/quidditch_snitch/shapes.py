"""The sizes of synchronized tensors."""

from pyqopt.analysis.shapes import cast_shapes, shapes
from pyqopt.dialects import quidditch_snitch as snitch

shapes.of(snitch.SyncTensor)(cast_shapes)
