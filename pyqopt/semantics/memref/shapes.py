"""The result shapes of memref ops."""

from pyqopt.dialects import memref
from pyqopt.rewrite.rewriter import Rewriter
from pyqopt.rewrite.shapes import Shape, reify, sizes


@reify.of(memref.ExpandShape)
def expand_shape_sizes(op: memref.ExpandShape, rw: Rewriter) -> list[Shape]:
    return [op.mixed_output_shape]


@reify.of(memref.AssumeAlignment)
def assume_alignment_sizes(op: memref.AssumeAlignment, rw: Rewriter) -> list[Shape]:
    return [sizes(rw, op.memref)]
