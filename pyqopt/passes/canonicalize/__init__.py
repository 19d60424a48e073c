"""Canonicalization. Each dialect's folds and patterns are in the module of its name."""

from pyqopt.rewrite import PatternSet

canonicalize = PatternSet(__name__)
