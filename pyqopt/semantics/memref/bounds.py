"""The ranges of the sizes and ranks that memref ops read."""

from pyqopt.analysis.bounds import Bounds, Linear, value_range
from pyqopt.dialects import memref
from pyqopt.ir import Value
from pyqopt.semantics.shared import bounds as shaped

value_range.of(memref.Dim)(shaped.dim_op_range)
value_range.of(memref.Rank)(shaped.rank_range)


@value_range.of(memref.ExtractStridedMetadata)
def metadata_range(
    op: memref.ExtractStridedMetadata, value: Value, bounds: Bounds
) -> Linear | None:
    return bounds.dim(op.source, op.sizes.index(value)) if value in op.sizes else None
