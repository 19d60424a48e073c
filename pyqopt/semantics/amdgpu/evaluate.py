"""Evaluates AMD's buffer descriptors, barriers and matrix instruction."""

from __future__ import annotations

from dataclasses import replace

from pyqopt import ir
from pyqopt.dialects import amdgpu
from pyqopt.interp.faults import Unsupported
from pyqopt.interp.machine import Frame, evaluate
from pyqopt.interp.matrices import MFMA_LANES, Labelled, mfma
from pyqopt.interp.memory import Buffer
from pyqopt.interp.threads import Meeting, Steps, Thread, cooperate
from pyqopt.semantics.gpu.evaluate import evaluate_barrier, wait_at_barrier

evaluate.of(amdgpu.LdsBarrier)(evaluate_barrier)
cooperate.of(amdgpu.LdsBarrier)(wait_at_barrier)


@evaluate.of(amdgpu.SchedBarrier, amdgpu.MemoryCounterWait)
def evaluate_scheduling(op: ir.Op, frame: Frame) -> None:
    """Ops run in order, and each access that can be run is over when its op is."""


@evaluate.of(amdgpu.FatRawBufferCast)
def evaluate_fat_raw_buffer_cast(op: amdgpu.FatRawBufferCast, frame: Frame) -> Buffer:
    """An access out of bounds stays a fault, although the descriptor may catch it."""
    view = frame.buffer(op.source)
    if op.reset_offset:
        view = replace(view, base=view.base + view.offset * view.itemsize, offset=0)
    if op.valid_bytes and frame.integer(op.valid_bytes) < view.byte_range.stop - view.base:
        raise Unsupported("makes a part of its buffer invalid, which cannot be run")
    return view


@cooperate.of(amdgpu.Mfma)
def multiply(op: amdgpu.Mfma, thread: Thread) -> Steps:
    is_negated = op.negate_lhs or op.negate_rhs or op.negate_acc
    if op.blocks != 1 or op.cbsz or op.blgp != "none" or op.reduce_precision or is_negated:
        raise Unsupported("has blocks or modifiers, which cannot be run")
    shares = [
        Labelled(thread.data(each).moved(lambda a: a.ravel()), (), ir.element_type(each.type))
        for each in op.operands
    ]
    mnk = op.m, op.n, op.k
    result = yield Meeting(op, MFMA_LANES, shares, lambda all: mfma(thread.machine, mnk, all))
    return [result]
