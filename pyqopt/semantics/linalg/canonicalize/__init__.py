"""Folds and patterns for linalg, and for tensor ops on what linalg ops give."""

from pyqopt.semantics.linalg.canonicalize import casts, copies, fills, relayout

__all__ = ["casts", "copies", "fills", "relayout"]
