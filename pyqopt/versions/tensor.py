"""The tensor dialect in other versions. Up to MLIR 20 it holds `pack` and `unpack`."""

from pyqopt import ir
from pyqopt.dialects import tensor
from pyqopt.versions.changes import dense_arrays_since_16, renamed
from pyqopt.versions.reshapes import output_shape_since_19

renamed({f"tensor.{name}": ir.op_class(f"linalg.{name}") for name in ("pack", "unpack")})
dense_arrays_since_16(
    tensor.ExtractSlice.name,
    tensor.InsertSlice.name,
    tensor.ParallelInsertSlice.name,
    tensor.Pad.name,
)
output_shape_since_19(tensor.ExpandShape, tensor.Dim)
