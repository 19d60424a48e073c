"""Moving constant size operands into a tensor's or a buffer's type."""

from collections.abc import Sequence
from typing import TypeVar

from pyqopt.analysis.constants import with_constants
from pyqopt.ir import MemRefType, TensorType, Value
from pyqopt.syntax import join_mixed, split_mixed

Shaped = TypeVar("Shaped", TensorType, MemRefType)


def with_constant_sizes(type: Shaped, sizes: Sequence[Value]) -> tuple[list[Value], Shaped] | None:
    """The size operands that are not constant, and the type that holds the others; if any."""
    if not sizes:
        return None
    values, shape = split_mixed(with_constants(join_mixed(sizes, type.shape)))
    return None if len(values) == len(sizes) else (values, type.with_shape(shape))
