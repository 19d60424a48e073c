"""The ops of iree_tensor_ext have the effects that they had under their names in flow."""

from pyqopt.analysis.effects import flow  # noqa: F401
