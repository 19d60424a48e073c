"""The preconditions that the tensor and memref dialects have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyqopt.analysis.preconditions import Prover
from pyqopt.ir import Op

if TYPE_CHECKING:
    from pyqopt.dialects import memref, tensor


def shape_fits_result(op: Op, prover: Prover) -> bool:
    """The result has the shape of the first operand."""
    return prover.fits_type(prover.shape(op.operands[0]), op.results[0].type)


def has_valid_sizes(op: tensor.Empty | tensor.Splat | memref.AllocLike, prover: Prover) -> bool:
    return prover.are_sizes(op.dynamic_sizes)


def slice_is_within_source(op: tensor.ExtractSlice | memref.SubView, prover: Prover) -> bool:
    return prover.is_within(op, prover.sizes(op.source))


def groups_multiply_to_source(op: tensor.ExpandShape | memref.ExpandShape, prover: Prover) -> bool:
    sizes = op.mixed_output_shape
    fills_groups = op.reassociation or prover.is_equal(prover.product(sizes), 1)
    return bool(fills_groups) and prover.are_sizes(sizes) and prover.sizes_agree(op)


def groups_multiply_to_result(
    op: tensor.CollapseShape | memref.CollapseShape, prover: Prover
) -> bool:
    fills_groups = op.reassociation or prover.is_equal(prover.product(prover.sizes(op.src)), 1)
    return bool(fills_groups) and prover.sizes_agree(op)
