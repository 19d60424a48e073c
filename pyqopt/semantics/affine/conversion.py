"""The affine ops that take any type of element."""

from pyqopt.dialects import affine
from pyqopt.rewrite.structural import pass_through, structural

structural.of(affine.Load, affine.Store)(pass_through)
