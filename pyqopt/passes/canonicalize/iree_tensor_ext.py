"""The ops of iree_tensor_ext share the entries that they had under their names in flow."""

from pyqopt.passes.canonicalize import flow  # noqa: F401
