"""Looking through casts."""

from pyqopt.dialects import memref
from pyqopt.ir import Value


def without_casts(value: Value) -> Value:
    """The buffer behind a chain of `memref.cast`s."""
    while isinstance(value.owner, memref.Cast):
        value = value.owner.source
    return value
