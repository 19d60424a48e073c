"""Tensors that hold one value throughout, or nothing in particular: finding and making them."""

from pyqopt.analysis.constants import constant_of
from pyqopt.analysis.memory_spaces import REARRANGING, declared_space
from pyqopt.dialects import bufferization, linalg, tensor, ub
from pyqopt.dialects.slices import Mixed
from pyqopt.ir import ConstantLike, Value
from pyqopt.rewrite import Rewriter
from pyqopt.semantics.tensor.canonicalize.common import same_scalar
from pyqopt.semantics.tensor.canonicalize.pads import uniform_padding
from pyqopt.syntax import split_mixed


class Contents:
    """Every element that matters equals `value`; if that is None, none matters."""

    def __init__(self, value: Value | None, fill: linalg.Fill | None = None) -> None:
        self.value = value
        self.fill = fill


def is_undef(value: Value) -> bool:
    return constant_of(value) is ub.POISON


def removable_padding(pad: tensor.Pad) -> Value | None:
    """The value that a pad adds, if a rewrite may add it in another way."""
    keeps_encoding = pad.source.type.encoding is pad.result.type.encoding
    return uniform_padding(pad) if keeps_encoding and not pad.nofold else None


def outside_scalar(rw: Rewriter, value: Value) -> Value:
    """A padding value for use at the insertion point: a constant in a pad's body is copied."""
    op = value.op
    if op is not None and op.has(ConstantLike) and isinstance(op.parent_op, tensor.Pad):
        return rw.add(op.clone())
    return value


def uniform_contents(value: Value) -> Contents | None:
    """What a tensor holds, if it comes from a fill or an empty one by slices and fitting pads."""
    needed: Value | None = None
    while 0 not in getattr(value.type, "shape", ()):
        op = value.owner
        if isinstance(op, tensor.Empty) or (
            isinstance(op, bufferization.AllocTensor) and op.copy is None
        ):
            break
        if isinstance(op, linalg.Fill):
            return Contents(op.value, op) if same_scalar(needed or op.value, op.value) else None
        if isinstance(op, tensor.Pad) and (padding := removable_padding(op)) is not None:
            if not is_undef(padding):
                needed = needed or padding
                if not same_scalar(needed, padding):
                    return None
        elif not isinstance(op, REARRANGING):
            return None
        value = op.operands[0]
    return Contents(needed)


def uniform_tensor(
    rw: Rewriter, like: tensor.Pad | tensor.ExtractSlice, contents: Contents, sizes: Mixed
) -> Value:
    """A new tensor with the type and memory space of an op's result."""
    type, space, dynamic = like.result.type, declared_space(like.source), split_mixed(sizes)[0]
    if space is None:
        empty: Value = rw.add(tensor.Empty(dynamic, type))
    else:
        empty = rw.add(bufferization.AllocTensor(dynamic, type, memory_space=space))
    if contents.value is None:
        return empty
    fill = linalg.fill(outside_scalar(rw, contents.value), empty)
    filled: Value = rw.add(fill.with_attributes(contents.fill.attributes if contents.fill else {}))
    return filled
