"""The part of IREE's iree_tensor_ext dialect that a kernel uses to reach its bindings."""

from pyqopt.dialects.dispatch_tensors import TensorLoad, TensorStore


class DispatchTensorLoad(TensorLoad, name="iree_tensor_ext.dispatch.tensor.load"):
    """Reads a slice of a dispatch tensor."""


class DispatchTensorStore(TensorStore, name="iree_tensor_ext.dispatch.tensor.store"):
    """Writes a slice of a dispatch tensor."""
