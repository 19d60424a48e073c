"""The result shapes of tensor ops."""

from functools import reduce
from operator import add, mul

from pyqopt.dialects import tensor
from pyqopt.ir import DYNAMIC, AffineDim, AffineExpr, AffineSymbol, Value
from pyqopt.rewrite.affine import affine_apply
from pyqopt.rewrite.rewriter import Rewriter
from pyqopt.rewrite.shapes import Shape, dim, reify, sizes
from pyqopt.syntax import join_mixed


def total(rw: Rewriter, terms: Shape) -> Value | int:
    """The sum of index values."""
    dims: list[AffineExpr] = [AffineDim(position) for position in range(len(terms))]
    return affine_apply(rw, reduce(add, dims), terms)


@reify.of(tensor.Empty, tensor.Generate)
def shape_from_operands(op: tensor.Empty | tensor.Generate, rw: Rewriter) -> list[Shape]:
    return [join_mixed(op.operands, op.result.type.shape)]


@reify.of(tensor.Splat)
def splat_shape(op: tensor.Splat, rw: Rewriter) -> list[Shape]:
    return [join_mixed(op.dynamic_sizes, op.aggregate.type.shape)]


@reify.of(tensor.ExtractSlice)
def slice_shape(op: tensor.ExtractSlice, rw: Rewriter) -> list[Shape]:
    all_sizes = op.mixed_sizes
    return [[all_sizes[index] for index in op.kept_dims]]


@reify.of(tensor.InsertSlice)
def destination_shape(op: tensor.InsertSlice, rw: Rewriter) -> list[Shape]:
    return [sizes(rw, op.dest)]


@reify.of(tensor.Pad)
def padded_shape(op: tensor.Pad, rw: Rewriter) -> list[Shape]:
    shape: Shape = list(op.result.type.shape)
    low, high = op.mixed_low, op.mixed_high
    for index in op.result.type.dynamic_dims:
        shape[index] = total(rw, [dim(rw, op.source, index), low[index], high[index]])
    return [shape]


@reify.of(tensor.Concat)
def joined_shape(op: tensor.Concat, rw: Rewriter) -> list[Shape]:
    shape: Shape = list(op.result.type.shape)
    inferred = op.infer_shape(op.dim, [each.type for each in op.inputs])
    for index in sorted(op.result.type.dynamic_dims, key=lambda index: index == op.dim):
        if inferred[index] != DYNAMIC:
            shape[index] = inferred[index]
        elif index == op.dim:
            shape[index] = total(rw, [dim(rw, each, index) for each in op.inputs])
        else:
            shape[index] = dim(rw, op.inputs[0], index)
    return [shape]


@reify.of(tensor.ExpandShape)
def expanded_shape(op: tensor.ExpandShape, rw: Rewriter) -> list[Shape]:
    return [op.mixed_output_shape]


@reify.of(tensor.CollapseShape)
def collapsed_shape(op: tensor.CollapseShape, rw: Rewriter) -> list[Shape]:
    shape: Shape = list(op.result.type.shape)
    for index in op.result.type.dynamic_dims:
        factors = [dim(rw, op.src, each) for each in op.reassociation[index]]
        symbols: list[AffineExpr] = [AffineSymbol(position) for position in range(len(factors))]
        shape[index] = affine_apply(rw, reduce(mul, symbols), (), factors)
    return [shape]
