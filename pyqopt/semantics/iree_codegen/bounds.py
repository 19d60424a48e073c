"""A hint does not change an index."""

from pyqopt.analysis.bounds import Bounds, Linear, value_range
from pyqopt.dialects import iree_codegen
from pyqopt.ir import Value


@value_range.of(iree_codegen.IndexHint)
def hinted_range(op: iree_codegen.IndexHint, value: Value, bounds: Bounds) -> Linear:
    return bounds.of(op.source)
