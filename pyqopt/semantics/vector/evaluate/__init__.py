"""Evaluates the vector dialect. A scalable dimension is `Settings.vscale` times its size."""

from pyqopt.semantics.vector.evaluate import arithmetic, masks, memory, parts, values

__all__ = ["arithmetic", "masks", "memory", "parts", "values"]
