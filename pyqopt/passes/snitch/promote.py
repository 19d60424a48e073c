"""The passes that bring tensors into L1."""

from pyqopt import ir
from pyqopt.analysis.constants import constant_of
from pyqopt.analysis.subscripts import overwrites
from pyqopt.dialects import bufferization, dma, linalg, scf, tensor
from pyqopt.dialects.functions import FunctionLike
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.dialects.quidditch_snitch import L1, Pipeline
from pyqopt.ir import Op, TensorType, Value
from pyqopt.passes.snitch.compute_ops import compute_ops, is_resident
from pyqopt.passes.snitch.control_flow import MAIN_MEMORY
from pyqopt.rewrite import Pass, Rewriter, option, shapes
from pyqopt.semantics.tensor.canonicalize.pads import is_zero, uniform_padding
from pyqopt.semantics.tensor.padding.contents import is_undef
from pyqopt.syntax import split_mixed


def _awaited(rw: Rewriter, start: dma.StartTensorCopy) -> Value:
    rw.insert(start)
    return rw.add(dma.WaitForTensorCopy(start.result, start.token, start.copy))


def _copy_to_l1(rw: Rewriter, value: Value) -> Value:
    return _awaited(rw, dma.StartTensorCopy(value, L1, value.type))


def can_promote(pad: tensor.Pad) -> bool:
    """Whether a transfer can do the padding: at the ends only, with zero bits or anything."""
    value = uniform_padding(pad)
    if value is None or not is_zero(pad.mixed_low):
        return False
    known = constant_of(value)
    return (
        is_undef(value)
        or (isinstance(known, ir.IntegerAttr) and known.value == 0)
        or (isinstance(known, ir.FloatAttr) and known.bits == 0)
    )


class PromotePadsToL1(Pass, name="quidditch-promote-pads-to-l1", anchor=FunctionLike):
    """Turn each high-only pad with 0, +0.0 or poison into a padded copy to L1."""

    def run(self, root: Op, rw: Rewriter) -> None:
        for pad in root.walk(tensor.Pad):
            if can_promote(pad) and (value := pad.padding_value):
                rw.before(pad)
                amounts, statics = split_mixed(pad.mixed_high)
                start = dma.StartTensorCopy(
                    pad.source, L1, pad.result.type, amounts, statics, is_undef(value)
                )
                rw.replace(pad, _awaited(rw, start))


class PromoteOperandsToL1(Pass, name="quidditch-promote-operands-to-l1", anchor=FunctionLike):
    """Copy each tensor that a linalg op uses to L1, just before the op.

    An init that is only overwritten gets a new buffer and no transfer. One that a loop carries
    is copied before that loop too, and so stays in L1 throughout.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        for op in compute_ops(root):
            rw.before(op)
            blank = [index for index in op.init_indices if _needs_no_transfer(op, index)]
            for index, operand in enumerate(list(op.operands)):
                if not isinstance(operand.type, TensorType):
                    continue
                if index in blank:
                    sizes = shapes.dynamic_sizes(rw, operand)
                    new = rw.add(bufferization.AllocTensor(sizes, operand.type, memory_space=L1))
                else:
                    new = _copy_to_l1(rw, operand)
                rw.set_operand(op, index, new)
                if index in op.init_indices:
                    _promote_carried(rw, operand)
            _promote_captured(rw, op)


def _carrying_loop(value: Value) -> scf.For | None:
    loop = value.block.parent_op
    return loop if value.op is None and isinstance(loop, scf.For) else None


def _needs_no_transfer(op: DestinationStyle, index: int) -> bool:
    """A copy of what is in L1 already costs nothing, and saves a buffer."""
    init = op.operands[index]
    return (
        isinstance(op, linalg.Structured)
        and overwrites(op, index)
        and not (init in op.inputs or _carrying_loop(init) or is_resident(init))
    )


def _promote_carried(rw: Rewriter, init: Value) -> None:
    """A loop must hand on a buffer in the memory space that it was given."""
    while loop := _carrying_loop(init):
        index = loop.NUM_BOUNDS + init.index - 1
        init = loop.operands[index]
        with rw.before(loop):
            rw.set_operand(loop, index, _copy_to_l1(rw, init))


def _promote_captured(rw: Rewriter, op: Op) -> None:
    """A body may gather from a tensor that is no operand."""
    for value in [each for region in op.regions for each in region.captured_values()]:
        if isinstance(value.type, TensorType):
            copy = _copy_to_l1(rw, value)
            rw.replace_uses(value, copy, lambda use: use.op is not op and op.contains(use.op))


class PromoteAllocsToL1(Pass, name="quidditch-promote-allocs-to-l1", anchor=FunctionLike):
    """Put each `bufferization.alloc_tensor` in L1; one with a `copy` becomes a transfer."""

    skip_streamed: bool = option(
        default=False, help="Leave a tensor that loops fill tile by tile in main memory."
    )

    def run(self, root: Op, rw: Rewriter) -> None:
        for op in root.walk(bufferization.AllocTensor):
            if self.skip_streamed and op.memory_space is MAIN_MEMORY:
                continue
            if op.copy is None:
                if not (self.skip_streamed and _is_streamed(op.result)):
                    op.memory_space = L1
            elif isinstance(op.copy.type, TensorType):
                rw.before(op)
                rw.replace(op, _copy_to_l1(rw, op.copy))


def _is_streamed(value: Value) -> bool:
    return any(isinstance(user, scf.For | Pipeline | tensor.InsertSlice) for user in value.users)
