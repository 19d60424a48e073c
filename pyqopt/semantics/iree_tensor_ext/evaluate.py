"""Evaluates the iree_tensor_ext dialect. Loads and stores also have names in `flow`."""

from pyqopt.dialects.iree_tensor_ext import ComputeBarrier, TensorLoad, TensorStore, WorkloadOrdinal
from pyqopt.dialects.slices import dropped_dims
from pyqopt.interp.machine import Frame, evaluate
from pyqopt.interp.values import Data, check_shape


@evaluate.of(TensorLoad)
def evaluate_load(op: TensorLoad, frame: Frame) -> Data:
    view = frame.buffer(op.source).sliced(*frame.slice(op))
    dropped = dropped_dims(op.static_sizes, op.result.type.shape) or []
    view = view.with_axes([dim for dim in range(len(view.shape)) if dim not in dropped])
    check_shape(view.shape, op.result.type)
    return view.read()


@evaluate.of(TensorStore)
def evaluate_store(op: TensorStore, frame: Frame) -> None:
    view = frame.buffer(op.target).sliced(*frame.slice(op))
    view.write(frame.data(op.value).reshaped(view.shape))


@evaluate.of(WorkloadOrdinal, ComputeBarrier)
def evaluate_marker(op: WorkloadOrdinal | ComputeBarrier, frame: Frame) -> object:
    return frame[op.operands[0]]
