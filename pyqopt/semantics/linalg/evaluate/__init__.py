"""Evaluates the linalg dialect."""

from pyqopt.semantics.linalg.evaluate import others, structured  # noqa: F401  (they attach the evaluators)
