"""Evaluates the linalg dialect."""

from pyqopt.interp.linalg import others, structured  # noqa: F401  (they attach the evaluators)
