"""Expanding and collapsing: composing them, and folding casts into them."""

from pyqopt.analysis.constants import with_constants
from pyqopt.dialects import memref
from pyqopt.dialects.memref.layouts import static_extents
from pyqopt.dialects.reshapes import collapsed_shape
from pyqopt.rewrite import Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.memref.canonicalize.casts import replace_with_cast, uncast
from pyqopt.semantics.shared.reassociation import compose_reshapes, undone_reshape

ReassociativeReshape = memref.CollapseShape | memref.ExpandShape


@fold.of(memref.CollapseShape, memref.ExpandShape)
def fold_reshape(op: ReassociativeReshape) -> Folded:
    """A reshape to the same type, or back to what another one started from."""
    return undone_reshape(op)


@canonicalize.on(memref.CollapseShape, memref.ExpandShape)
def compose_reshape_pair(op: ReassociativeReshape, rw: Rewriter) -> None:
    """Two reshapes of a contiguous buffer are one."""
    inner = op.src.owner
    if isinstance(inner, ReassociativeReshape) and all(
        memref.has_identity_layout(value.type) for value in (inner.src, op.src, op.result)
    ):
        compose_reshapes(op, rw)


@canonicalize.on(memref.CollapseShape)
def push_cast_past_collapse(op: memref.CollapseShape, rw: Rewriter) -> None:
    """collapse(cast(x)) -> cast(collapse(x))."""
    source = uncast(op.src)
    type = source and memref.collapsed_type(source.type, op.reassociation)
    if source and type and memref.are_cast_compatible(type, op.result.type):
        replace_with_cast(op, memref.CollapseShape(source, op.reassociation, type), rw)


@canonicalize.on(memref.ExpandShape)
def push_cast_past_expand(op: memref.ExpandShape, rw: Rewriter) -> None:
    """expand(cast(x), constants) -> cast(expand(x)), if the same groups are static in both."""
    source, groups = uncast(op.src), op.reassociation
    if source is None:
        return
    sizes = with_constants(op.mixed_output_shape)
    shape = static_extents(sizes)
    if collapsed_shape(shape, groups) == source.type.shape:
        type = memref.expanded_type(source.type, shape, groups)
        if memref.are_cast_compatible(type, op.result.type):
            replace_with_cast(op, memref.ExpandShape.build(source, groups, sizes, type), rw)
