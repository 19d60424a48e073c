"""Named structured ops as `linalg.generic`."""

from pyqopt.dialects import linalg
from pyqopt.rewrite import Rewriter


def generalize(op: linalg.Structured, rw: Rewriter) -> linalg.Generic:
    """Replace a structured op by the `linalg.generic` that it stands for."""
    if isinstance(op, linalg.Generic):
        return op
    maps, iterators = op.indexing_maps, op.iterator_types
    generic = linalg.Generic.build(op.inputs, op.inits, maps, iterators, op.body.take())
    rw.replace(op, generic)
    return generic
