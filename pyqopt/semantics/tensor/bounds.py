"""The ranges of the sizes and ranks that tensor ops read."""

from pyqopt.analysis.bounds import value_range
from pyqopt.dialects import tensor
from pyqopt.semantics.shared import bounds as shaped

value_range.of(tensor.Dim)(shaped.dim_op_range)
value_range.of(tensor.Rank)(shaped.rank_range)
