"""Seeded random MLIR programs that are well defined for every argument value and size.

The one condition is that the memref arguments of `@main` do not overlap.
"""

from .profiles import PROFILES
from .program import count_ops, generate

__all__ = ["PROFILES", "count_ops", "generate"]
