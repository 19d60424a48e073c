"""The part of IREE's flow dialect that a kernel uses to reach its bindings."""

from pyqopt.dialects.dispatch_tensors import TensorLoad, TensorStore


class DispatchTensorLoad(TensorLoad, name="flow.dispatch.tensor.load"):
    """Reads a slice of a dispatch tensor."""


class DispatchTensorStore(TensorStore, name="flow.dispatch.tensor.store"):
    """Writes a slice of a dispatch tensor."""
