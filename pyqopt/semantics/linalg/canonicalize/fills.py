"""Patterns on a filled tensor that is copied, joined or inserted into."""

from pyqopt.analysis.slices import Box, are_disjoint_boxes
from pyqopt.dialects import linalg, tensor
from pyqopt.ir import DYNAMIC, AffineSymbol, Value
from pyqopt.rewrite import Rewriter, canonicalize
from pyqopt.semantics.tensor.canonicalize.common import same_scalar

_LONGEST_CHAIN = 64
"""How many inserts a pattern looks back through, so that long chains stay linear."""


def is_filled_with(tensor: Value, value: Value | None) -> bool:
    fill = tensor.owner
    return value is not None and isinstance(fill, linalg.Fill) and same_scalar(fill.value, value)


@canonicalize.on(tensor.Concat)
def concat_before_fill(op: tensor.Concat, rw: Rewriter) -> None:
    """concat(fill(x, a), fill(x, b)) -> fill(x, concat(a, b))."""
    first = op.inputs[0].owner
    if isinstance(first, linalg.Fill) and all(is_filled_with(v, first.value) for v in op.inputs):
        inits = [fill.init for each in op.inputs if isinstance(fill := each.owner, linalg.Fill)]
        joined = rw.add(tensor.Concat(op.dim, inits, op.result.type))
        rw.replace(op, linalg.fill(first.value, joined))


@canonicalize.on(linalg.Copy)
def fill_instead_of_moving(op: "linalg.Copy | linalg.Transpose", rw: Rewriter) -> None:
    """copy(fill(x), init) -> fill(x, init), unless the copy converts; likewise for transpose."""
    fill = op.operands[0].owner
    if isinstance(fill, linalg.Fill) and fill.value.type is op.init.type.element:
        rw.replace(op, linalg.fill(fill.value, op.init))


@canonicalize.on(linalg.Copy)
def skip_overwritten_fill(op: linalg.Copy, rw: Rewriter) -> None:
    """copy(x, fill(y, init)) -> copy(x, init)."""
    if isinstance(fill := op.init.owner, linalg.Fill):
        rw.set_operand(op, 1, fill.init)


@canonicalize.on(tensor.InsertSlice)
def insert_without_padding(op: tensor.InsertSlice, rw: Rewriter) -> None:
    """insert(pad(a, x), fill(x)) -> insert(a, fill(x)), also past inserts in other places."""
    pad = op.source.op
    # By its name first, so that only a run with pads loads them.
    if not (pad and pad.name == "tensor.pad" and isinstance(pad, tensor.Pad)):
        return
    if op.is_rank_reducing or DYNAMIC in op.static_strides:
        return
    from pyqopt.semantics.tensor.canonicalize.pads import uniform_padding

    dest: Value = op.dest
    for _ in range(_LONGEST_CHAIN):
        earlier = dest.owner
        if not (isinstance(earlier, tensor.InsertSlice) and are_disjoint_boxes(op, earlier)):
            break
        dest = earlier.dest
    if not is_filled_with(dest, uniform_padding(pad)):
        return
    # Few runs need these.
    from pyqopt.rewrite.affine import affine_apply
    from pyqopt.rewrite.shapes import sizes

    offsets = [
        affine_apply(rw, AffineSymbol(0) * stride + AffineSymbol(1), symbols=[low, offset])
        for low, offset, stride in zip(
            pad.mixed_low, op.mixed_offsets, op.static_strides, strict=True
        )
    ]
    box = Box(offsets, list(sizes(rw, pad.source)), op.mixed_strides)
    if box.is_out_of_bounds(op.dest.type.shape):
        # The pad is undefined if it runs, and a verifier would refuse such offsets as static.
        box = box._replace(offsets=[rw.index(each) for each in offsets])
    rw.replace(op, tensor.InsertSlice.build(pad.source, op.dest, *box))
