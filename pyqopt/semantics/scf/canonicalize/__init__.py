"""Folds and patterns of scf. An op's own patterns come before those that all scf ops share."""

from pyqopt.semantics.scf.canonicalize import (
    conditionals,
    inlining,
    loops,
    parallel,
    unused_values,
)

__all__ = ["conditionals", "inlining", "loops", "parallel", "unused_values"]
