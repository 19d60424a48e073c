"""Gathers and scatters on tensors. A layout is for vectors, so a buffer drops it."""

from pyqopt.bufferize.rules import DestinationRule, IdentityRule, bufferizable
from pyqopt.dialects import iree_vector_ext
from pyqopt.semantics.vector.bufferize import Read

bufferizable.of(iree_vector_ext.ToLayout)(IdentityRule)
bufferizable.of(iree_vector_ext.TransferGather)(Read)
bufferizable.of(iree_vector_ext.TransferScatter)(DestinationRule)
