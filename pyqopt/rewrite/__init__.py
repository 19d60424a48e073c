"""Changing IR: the rewriter, patterns and their driver, passes and pipelines."""

from pyqopt.rewrite.folding import IN_PLACE, Folded, fold
from pyqopt.rewrite.greedy import apply_patterns
from pyqopt.rewrite.passes import Pass, PassContext, Pipeline, option
from pyqopt.rewrite.patterns import PatternSet, canonicalize
from pyqopt.rewrite.rewriter import Listener, Rewriter

__all__ = [
    "IN_PLACE",
    "Folded",
    "Listener",
    "Pass",
    "PassContext",
    "PatternSet",
    "Pipeline",
    "Rewriter",
    "apply_patterns",
    "canonicalize",
    "fold",
    "option",
]
