"""The rules of dispatch tensors are on base classes, which this dialect shares with flow."""

from pyqopt.passes.bufferize.rules import flow  # noqa: F401
