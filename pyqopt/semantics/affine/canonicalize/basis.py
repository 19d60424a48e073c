"""What the folds of `affine.linearize_index` and `affine.delinearize_index` share."""

from pyqopt.analysis.constants import constant_int
from pyqopt.dialects import affine
from pyqopt.ir import Value
from pyqopt.syntax import split_mixed

Basis = list[Value | int | None]
"""One entry for each index; the first is None if there is no outer bound."""


def absorb_constant_sizes(op: affine.DelinearizeIndex | affine.LinearizeIndex) -> bool:
    """Make the entries that are positive constants static, and say whether there were any."""
    old = op.mixed_basis
    new = [size if (size := constant_int(entry) or 0) > 0 else entry for entry in old]
    if new == old:
        return False
    dynamic, static = split_mixed(new)
    op.dynamic_basis, op.static_basis = dynamic, tuple(static)
    return True
