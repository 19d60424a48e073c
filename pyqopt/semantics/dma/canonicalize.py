"""Folds of the dma dialect."""

from pyqopt import ir
from pyqopt.analysis.constants import constant_int, constant_of
from pyqopt.dialects import dma
from pyqopt.rewrite import IN_PLACE, Folded, Rewriter, canonicalize, fold
from pyqopt.syntax import split_mixed


@fold.of(dma.StartTensorCopy)
def fold_start_tensor_copy(op: dma.StartTensorCopy) -> Folded:
    if op.has_padding:
        return IN_PLACE if _drop_zero_padding(op) or _inline_constant_pads(op) else None
    return (op.copy, dma.COMPLETED) if _is_already_there(op) else None


def _drop_zero_padding(op: dma.StartTensorCopy) -> bool:
    """pad by [0, 0] -> no padding."""
    if any(op.static_high_pad or ()) or op.copy.type is not op.result.type:
        return False
    op.static_high_pad, op.undef_padding = None, False
    return True


def _inline_constant_pads(op: dma.StartTensorCopy) -> bool:
    """pad by [%c1, %n] -> pad by [1, %n], where the types allow it."""
    pads = op.mixed_high_pad
    for dim, (before, after) in enumerate(
        zip(op.copy.type.shape, op.result.type.shape, strict=True)
    ):
        known = constant_int(pads[dim])
        if known is not None and known >= 0:
            fits = ir.compatible_extents([ir.add_extents(before, known)], [after])
            pads[dim] = known if fits else pads[dim]
    values, statics = split_mixed(pads)
    if statics == op.static_high_pad:
        return False
    op.high_pad, op.static_high_pad = values, statics
    return True


def _is_already_there(op: dma.StartTensorCopy) -> bool:
    """copy(wait(copy(x))) -> wait(copy(x)), within one memory space."""
    match op.copy.owner:
        case dma.WaitForTensorCopy(transfer_tensor=arrived) if op.copy.type is op.result.type:
            first = arrived.owner
            return isinstance(first, dma.StartTensorCopy) and first.memory_space is op.memory_space
    return False


@fold.of(dma.WaitForTensorCopy)
def fold_wait_for_tensor_copy(op: dma.WaitForTensorCopy) -> Folded:
    """wait(x, completed) -> x."""
    return op.transfer_tensor if constant_of(op.token) is dma.COMPLETED else None


@fold.of(dma.StartTransfer)
def fold_start_transfer(op: dma.StartTransfer) -> Folded:
    """transfer(x, x) -> completed."""
    return dma.COMPLETED if op.source is op.dest else None


@canonicalize.on(dma.WaitForTransfer)
def erase_needless_wait(op: dma.WaitForTransfer, rw: Rewriter) -> None:
    """wait(completed) -> nothing."""
    if constant_of(op.token) is dma.COMPLETED:
        rw.erase(op)
