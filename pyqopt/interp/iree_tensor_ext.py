"""Evaluates the iree_tensor_ext dialect, whose ops are those of flow under a newer name."""

from pyqopt.interp import flow  # noqa: F401  (it attaches the evaluators)
