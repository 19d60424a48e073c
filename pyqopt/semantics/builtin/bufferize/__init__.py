"""Bufferizes the kinds of op that several dialects share."""

from pyqopt.semantics.builtin.bufferize import branches, functions

__all__ = ["branches", "functions"]
