"""The ops of iree_tensor_ext have the preconditions that they had under their names in flow."""

from pyqopt.analysis.preconditions import flow  # noqa: F401
