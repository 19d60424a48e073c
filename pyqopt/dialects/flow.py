"""The names that IREE's dispatch tensors had before they moved to iree_tensor_ext."""

from pyqopt.dialects import iree_tensor_ext
from pyqopt.dialects.iree_tensor_ext import TensorLoad, TensorStore


class DispatchTensorType(iree_tensor_ext.DispatchTensorType, name="flow.dispatch.tensor"):
    """A tensor in a binding. The earliest releases write only its shape and element."""

    has_other_forms = True


class DispatchTensorLoad(TensorLoad, name="flow.dispatch.tensor.load"):
    """Reads a slice of a dispatch tensor."""


class DispatchTensorStore(TensorStore, name="flow.dispatch.tensor.store"):
    """Writes a slice of a dispatch tensor."""
