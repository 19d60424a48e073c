"""Evaluates the gpu dialect's barrier, the ids of threads, and what lanes exchange."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from pyqopt import ir
from pyqopt.dialects import gpu
from pyqopt.interp import kernels
from pyqopt.interp.faults import Unsupported
from pyqopt.interp.machine import Frame, evaluate
from pyqopt.interp.threads import (
    Meeting,
    Steps,
    Thread,
    cooperate,
    refuse_among_threads,
    subgroup_size,
)
from pyqopt.interp.values import Data, combined
from pyqopt.ir import Op


@evaluate.of(gpu.Barrier)
def evaluate_barrier(op: Op, frame: Frame) -> None:
    refuse_among_threads(op, frame)


@cooperate.of(gpu.Barrier)
def wait_at_barrier(op: Op, thread: Thread) -> Steps:
    yield Meeting(op)
    return []


def _place(frame: Frame) -> tuple[int, Sequence[int]]:
    """The thread's linear id, and the size of its workgroup."""
    if not isinstance(frame, Thread) or frame.team.size is None:
        raise Unsupported("has no meaning that can be run without a workgroup size")
    return frame.number, frame.team.size


@evaluate.of(gpu.ThreadId)
def evaluate_thread_id(op: gpu.ThreadId, frame: Frame) -> int:
    (number, size), axis = _place(frame), "xyz".index(op.dimension)
    return number // math.prod(size[:axis]) % size[axis]


@evaluate.of(gpu.BlockDim)
def evaluate_block_dim(op: gpu.BlockDim, frame: Frame) -> int:
    return _place(frame)[1]["xyz".index(op.dimension)]


@evaluate.of(gpu.LaneId)
def evaluate_lane_id(op: gpu.LaneId, frame: Frame) -> int:
    return _place(frame)[0] % subgroup_size(op)


@evaluate.of(gpu.SubgroupId)
def evaluate_subgroup_id(op: gpu.SubgroupId, frame: Frame) -> int:
    return _place(frame)[0] // subgroup_size(op)


@cooperate.of(gpu.Shuffle)
def shuffle(op: gpu.Shuffle, thread: Thread) -> Steps:
    lanes, own = subgroup_size(op), thread.data(op.value)
    lane, (offset, width) = thread.number % lanes, thread.integers([op.offset, op.width])
    source = {"xor": lane ^ offset, "up": lane - offset, "down": lane + offset}.get(op.mode, offset)
    values = yield Meeting(op, lanes, own, lambda all: [all] * lanes)
    is_valid = 0 <= source < min(width, lanes)
    return [values[source] if is_valid else Data(own.array, True), -is_valid]


@cooperate.of(gpu.SubgroupReduce)
def subgroup_reduce(op: gpu.SubgroupReduce, thread: Thread) -> Steps:
    lanes, type = subgroup_size(op), ir.element_type(op.value.type)
    size, stride = op.cluster_size or lanes, op.cluster_stride
    if lanes % (size * stride):
        raise Unsupported("has clusters that do not fit into a subgroup")

    def exchange(values: list[Data]) -> list[Data]:
        clusters = np.arange(lanes).reshape(-1, size, stride).swapaxes(1, 2)
        items = combined(values, lambda all: np.stack(all, -1))[..., clusters]
        totals = kernels.fold(thread.machine, kernels.combiner_named(op.kind, type), items, type)
        return [totals[..., lane // (size * stride), lane % stride] for lane in range(lanes)]

    return [(yield Meeting(op, lanes, thread.data(op.value), exchange))]
