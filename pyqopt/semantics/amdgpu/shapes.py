"""The sizes of the results of amdgpu's ops."""

from pyqopt.analysis.shapes import cast_shapes, shapes
from pyqopt.dialects import amdgpu

shapes.of(amdgpu.FatRawBufferCast)(cast_shapes)
