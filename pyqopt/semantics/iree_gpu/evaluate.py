"""Evaluates the barriers of the iree_gpu dialect. At them, threads share what they have written."""

from __future__ import annotations

from typing import Any

from pyqopt import ir
from pyqopt.dialects import iree_gpu
from pyqopt.interp.faults import Unsupported
from pyqopt.interp.machine import Frame, evaluate
from pyqopt.interp.threads import Meeting, Steps, Thread, cooperate, merged, refuse_among_threads
from pyqopt.interp.values import Data


@evaluate.of(iree_gpu.BufferResourceCast)
def evaluate_buffer_resource_cast(op: iree_gpu.BufferResourceCast, frame: Frame) -> Data:
    return frame.data(op.source)


@evaluate.of(iree_gpu.BarrierRegion)
def evaluate_barrier_region(op: iree_gpu.BarrierRegion, frame: Frame) -> list[object]:
    refuse_among_threads(op, frame)
    return frame.run(op.body, frame.all(op.inputs))


@evaluate.of(iree_gpu.ValueBarrier)
def evaluate_value_barrier(op: iree_gpu.ValueBarrier, frame: Frame) -> list[object]:
    refuse_among_threads(op, frame)
    return frame.all(op.inputs)


def _share(op: ir.Op, own: list[Any], starts: dict[int, Data]) -> Steps:
    """Wait for all threads. Each value with an entry in `starts` gets what any of them wrote."""

    def exchange(lists: list[list[Any]]) -> list[list[Any]]:
        whole = {n: merged(start, [each[n] for each in lists]) for n, start in starts.items()}
        return [[whole.get(n, value) for n, value in enumerate(each)] for each in lists]

    results: list[Any] = yield Meeting(op, None, own, exchange)
    return results


@cooperate.of(iree_gpu.BarrierRegion)
def run_barrier_region(op: iree_gpu.BarrierRegion, thread: Thread) -> Steps:
    """A tensor result is the input in its place, with the writes of all threads."""
    starts = {}
    for index, type in enumerate(op.result_types):
        if isinstance(type, ir.TensorType):
            if op.operand_types[index : index + 1] != [type]:
                raise Unsupported("gives a tensor that is not one of its inputs")
            starts[index] = thread.data(op.inputs[index])
    yield Meeting(op)
    own = yield from thread.walk(op.body, thread.all(op.inputs))
    return (yield from _share(op, own, starts))


@cooperate.of(iree_gpu.ValueBarrier)
def wait_for_values(op: iree_gpu.ValueBarrier, thread: Thread) -> Steps:
    """What a tensor held before is unknown, so threads must agree wherever two define it."""
    starts = {
        index: Data.uninitialised(thread.shape(each), each.type.element)
        for index, each in enumerate(op.inputs)
        if isinstance(each.type, ir.TensorType)
    }
    return (yield from _share(op, thread.all(op.inputs), starts))
