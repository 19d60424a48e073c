"""What the tensor and memref dialects have in common."""

from collections.abc import Sequence
from typing import Any

from pyqopt.analysis.bounds import Bounds, Linear
from pyqopt.analysis.constants import constant_int
from pyqopt.ir import Op, ShapedType, Value
from pyqopt.syntax import join_mixed


def dim_op_range(op: Op, value: Value, bounds: Bounds) -> Linear:
    """The operands are the shaped value and the dimension. An unknown one gives some size."""
    dim = constant_int(op.operands[1])
    return bounds.between(0, None) if dim is None else bounds.dim(op.operands[0], dim)


def rank_range(op: Op, value: Value, bounds: Bounds) -> Linear:
    type = op.operands[0].type
    return Linear(type.rank) if isinstance(type, ShapedType) else bounds.between(0, None)


def same_dim(op: Op, value: Value, dim: int, bounds: Bounds) -> Linear:
    """The result has the shape of the first operand."""
    return bounds.dim(op.operands[0], dim)


def allocated_dim(op: Any, value: Value, dim: int, bounds: Bounds) -> Linear:
    return bounds.dynamic_size(value, dim, op.dynamic_sizes)


def sliced_dim(op: Any, value: Value, dim: int, bounds: Bounds) -> Linear:
    dropped = op.dropped_dims
    return bounds.of([size for i, size in enumerate(op.mixed_sizes) if i not in dropped][dim])


def expanded_dim(op: Any, value: Value, dim: int, bounds: Bounds) -> Linear:
    return bounds.of(join_mixed(op.output_shape, op.static_output_shape)[dim])


def collapsed_dim(op: Any, value: Value, dim: int, bounds: Bounds) -> Linear:
    group: Sequence[int] = op.reassociation[dim]
    total = Linear(1)
    for member in group:
        total = bounds.product(total, bounds.dim(op.src, member))
    return total
