"""Reshapes: composing them, and folding constants and casts into them."""

from pyqopt.analysis.constants import constant_of, with_constants
from pyqopt.dialects import tensor
from pyqopt.dialects.reshapes import collapsed_shape
from pyqopt.ir import DYNAMIC, DenseAttr, TensorType, compatible_extents
from pyqopt.rewrite import IN_PLACE, Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.shared.reassociation import compose_reshapes, undone_reshape
from pyqopt.semantics.tensor.canonicalize.common import (
    before_cast,
    cast_to,
    is_size_of,
    replace_casting,
    resized_splat,
)
from pyqopt.syntax import join_mixed, split_mixed

ReassociativeReshape = tensor.CollapseShape | tensor.ExpandShape


@fold.of(tensor.Reshape)
def fold_reshape(op: tensor.Reshape) -> Folded:
    """reshape(reshape(x), s) -> reshape(x, s); reshape(x, shape of x) -> x; splats fold."""
    source, type = op.source, op.result.type
    if splat := resized_splat(source, type):
        return splat
    if isinstance(inner := source.owner, tensor.Reshape) and inner is not op:
        counts = {getattr(each, "num_elements", None) for each in (inner.source.type, type)}
        if len(counts - {None}) < 2:
            op.source = inner.source
            return IN_PLACE
    if source.type is not type or not isinstance(type, TensorType):
        return None
    if type.rank <= 1:
        return source
    match op.shape.owner:
        case tensor.FromElements(operands=sizes):
            is_own = all(is_size_of(source, dim, size) for dim, size in enumerate(sizes))
            return source if is_own else None
    return None


@fold.of(tensor.CollapseShape, tensor.ExpandShape)
def fold_reassociative_reshape(op: ReassociativeReshape) -> Folded:
    """A reshape of a constant, to the same type, or back to what another one started from."""
    source, type = op.src, op.result.type
    if source.type is type:
        return source
    if isinstance(constant := constant_of(source), DenseAttr) and type.is_static:
        return DenseAttr(constant.data, type)
    return undone_reshape(op)


canonicalize.on(tensor.CollapseShape, tensor.ExpandShape)(compose_reshapes)


@canonicalize.on(tensor.ExpandShape)
def make_expand_static(op: tensor.ExpandShape, rw: Rewriter) -> None:
    """expand(cast(x), constants) -> cast(expand(x)), in the dimensions that x knows."""
    x, old = before_cast(op.src), op.result.type
    if x is op.src or len(op.output_shape) != len(old.dynamic_dims):
        return
    sizes = join_mixed(op.output_shape, old.shape)
    constants = with_constants(sizes)
    for size, group in zip(x.type.shape, op.reassociation, strict=True):
        for dim in group if size != DYNAMIC else ():
            sizes[dim] = constants[dim]
    type = old.with_shape(split_mixed(sizes)[1])
    source_shape = collapsed_shape(type.shape, op.reassociation)
    if type is not old and compatible_extents(source_shape, x.type.shape):
        source = cast_to(rw, op.src, x.type.with_shape(source_shape))
        replace_casting(rw, op, tensor.ExpandShape.build(source, op.reassociation, sizes, type))


@canonicalize.on(tensor.CollapseShape, tensor.ExpandShape)
def reshape_elements(op: ReassociativeReshape, rw: Rewriter) -> None:
    """reshape(splat(v)) -> splat(v); reshape(from_elements(vs)) -> from_elements(vs)."""
    type = op.result.type
    if type.is_static and op.src.type.is_static:
        match op.src.owner:
            case tensor.Splat(input=v):
                rw.replace(op, tensor.Splat(v, (), type))
            case tensor.FromElements(operands=elements):
                rw.replace(op, tensor.FromElements(elements, type))


@canonicalize.on(tensor.CollapseShape)
def collapse_before_cast(op: tensor.CollapseShape, rw: Rewriter) -> None:
    """collapse(cast(x)) -> cast(collapse(x))."""
    x = before_cast(op.src)
    if x is op.src or (not op.reassociation and x.type.num_elements != 1):
        return
    type = op.result.type.with_shape(collapsed_shape(x.type.shape, op.reassociation))
    if type is op.result.type:
        rw.set_operand(op, 0, x)
    else:
        replace_casting(rw, op, tensor.CollapseShape(x, op.reassociation, type))
