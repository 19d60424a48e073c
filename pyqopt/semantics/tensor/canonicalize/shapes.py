"""Reading sizes, and moving constant sizes into types."""

from pyqopt.analysis.constants import constant_int
from pyqopt.dialects import tensor
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.dialects.tensor.constraints import loses_nothing
from pyqopt.ir import DYNAMIC, INDEX, IntegerAttr, TensorType, op_class
from pyqopt.rewrite import IN_PLACE, Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.shared.static_sizes import with_constant_sizes
from pyqopt.semantics.tensor.canonicalize.common import (
    before_cast,
    cast_to,
    replace_casting,
)


def dynamic_position(op: tensor.Dim) -> int | None:
    """Which of the source's dynamic sizes the op reads, if it is known to read one."""
    type, index = op.source.type, constant_int(op.index)
    if isinstance(type, TensorType) and index is not None and index in type.dynamic_dims:
        return type.dynamic_dims.index(index)
    return None


@fold.of(tensor.Dim)
def fold_dim(op: tensor.Dim) -> Folded:
    """dim(x, i) -> the static size, or the operand that gave x that size."""
    source, index = op.source, constant_int(op.index)
    type = source.type
    if index is None or not isinstance(type, TensorType) or not 0 <= index < type.rank:
        return None
    if type.shape[index] != DYNAMIC:
        return IntegerAttr(type.shape[index], INDEX)
    match source.owner:
        case tensor.Generate(operands=sizes):
            return sizes[type.dynamic_dims.index(index)]
        case tensor.ExtractSlice(sizes=sizes, is_rank_reducing=False):
            return sizes[type.dynamic_dims.index(index)]
    if before_cast(source) is source:
        return None
    op.source = before_cast(source)
    return IN_PLACE


@canonicalize.on(tensor.Dim)
def read_dim_earlier(op: tensor.Dim, rw: Rewriter) -> None:
    """dim(cast(x)) -> dim(x); dim(op outs(x)) -> dim(x); dim(empty(n)) -> n."""
    match op.source.owner:
        case tensor.Cast(source=x) if getattr(x.type, "shape", None) != ():
            rw.set_operand(op, 0, x)
        case DestinationStyle():
            init = op.operands[0]
            while isinstance(producer := init.owner, DestinationStyle):
                init = producer.tied_init(init).value
                if (
                    not init.op
                    or init.op.parent is not producer.parent
                    or producer.order <= init.op.order
                ):
                    break  # In a graph region the chain may be a cycle.
            rw.set_operand(op, 0, init)
        case tensor.Empty(operands=sizes) if (position := dynamic_position(op)) is not None:
            rw.replace(op, sizes[position])


@canonicalize.on(tensor.Dim)
def read_dim_from_shape(op: tensor.Dim, rw: Rewriter) -> None:
    """dim(reshape(x, shape), i) -> shape[i]."""
    if isinstance(reshape := op.source.owner, tensor.Reshape):
        size = rw.add(tensor.Extract(reshape.shape, [op.index]))
        if size.type is not INDEX:
            size = rw.add(op_class("arith.index_cast").create([size], [INDEX]))
        rw.replace(op, size)


@fold.of(tensor.Rank)
def fold_rank(op: tensor.Rank) -> Folded:
    """rank(x) -> the rank of its type."""
    type = op.tensor.type
    return IntegerAttr(type.rank, INDEX) if isinstance(type, TensorType) else None


@canonicalize.on(tensor.Empty)
def make_empty_static(op: tensor.Empty, rw: Rewriter) -> None:
    """empty(constant) -> cast(empty())."""
    if refined := with_constant_sizes(op.result.type, op.operands):
        replace_casting(rw, op, tensor.Empty(*refined).with_attributes(op.attributes))


@fold.of(tensor.Concat)
def fold_concat(op: tensor.Concat) -> Folded:
    """concat(x) -> x."""
    return op.operands[0] if op.operand_types == op.result_types else None


@canonicalize.on(tensor.Concat)
def cast_single_input(op: tensor.Concat, rw: Rewriter) -> None:
    """concat(x) -> cast(x)."""
    if len(op.operands) == 1:
        rw.replace(op, tensor.Cast(op.operands[0], op.result.type))


@canonicalize.on(tensor.Concat)
def refine_concat_inputs(op: tensor.Concat, rw: Rewriter) -> None:
    """Cast each input to the sizes that the other inputs know."""
    shape = op.infer_shape(op.dim, [each.type for each in op.inputs])
    for position, input in enumerate(op.inputs):
        shape[op.dim] = input.type.shape[op.dim]
        if (type := input.type.with_shape(shape)) is not input.type:
            rw.set_operand(op, position, cast_to(rw, input, type))


@canonicalize.on(tensor.Concat)
def refine_concat_result(op: tensor.Concat, rw: Rewriter) -> None:
    """concat(xs) -> cast(concat(xs)), with the sizes that the inputs know."""
    old = op.result.type
    inferred = old.with_shape(op.infer_shape(op.dim, [each.type for each in op.inputs]))
    if not loses_nothing(inferred, old):
        replace_casting(
            rw, op, tensor.Concat(op.dim, op.inputs, inferred).with_attributes(op.attributes)
        )
