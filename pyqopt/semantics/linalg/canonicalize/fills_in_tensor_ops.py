"""A filled tensor that is read, reshaped or padded with its own value."""

from pyqopt import ir
from pyqopt.dialects import linalg, tensor
from pyqopt.ir import Value
from pyqopt.rewrite import Rewriter, canonicalize
from pyqopt.semantics.linalg.canonicalize.fills import is_filled_with


@canonicalize.on(tensor.Extract)
def extract_from_fill(op: tensor.Extract, rw: Rewriter) -> None:
    """extract(fill(x)) -> x."""
    if isinstance(fill := op.tensor.owner, linalg.Fill):
        rw.replace(op, fill.value)


@canonicalize.on(tensor.CollapseShape, tensor.ExpandShape)
def reshape_before_fill(op: tensor.CollapseShape | tensor.ExpandShape, rw: Rewriter) -> None:
    """reshape(fill(x, init)) -> fill(x, reshape(init))."""
    if isinstance(fill := op.src.owner, linalg.Fill):
        rw.replace(op, linalg.fill(fill.value, rw.clone(op, {op.src: fill.init}).result))


@canonicalize.on(tensor.Pad)
def fill_instead_of_padding(op: tensor.Pad, rw: Rewriter) -> None:
    """pad(fill(x), x) -> a larger fill(x), in the same memory space."""
    fill = op.source.owner
    if not (isinstance(fill, linalg.Fill) and is_filled_with(op.source, op.padding_value)):
        return
    # Few runs need these.
    from pyqopt.analysis.memory_spaces import declared_space
    from pyqopt.dialects import bufferization
    from pyqopt.rewrite.shapes import reified_sizes

    shape = reified_sizes(rw, op.result)
    if shape is None:
        return
    dynamic = [size for size in shape if isinstance(size, Value)]
    init: ir.Op
    if (space := declared_space(fill.init)) is None:
        init = tensor.Empty(dynamic, op.result.type)
    else:
        init = bufferization.AllocTensor(dynamic, op.result.type, memory_space=space)
    rw.replace(op, linalg.fill(fill.value, rw.add(init)))
