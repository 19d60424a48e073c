"""Patterns of the gpu dialect."""

from pyqopt.dialects import gpu
from pyqopt.ir import ArrayAttr
from pyqopt.rewrite import Rewriter, canonicalize


@canonicalize.on(gpu.Barrier)
def merge_adjacent_barriers(op: gpu.Barrier, rw: Rewriter) -> None:
    """Two barriers in a row are one that fences the address spaces of both."""
    other = op.next
    if not isinstance(other, gpu.Barrier) or op.get_attr("scope") is not other.get_attr("scope"):
        return
    ours, theirs = op.address_spaces, other.address_spaces
    both = None if ours is None or theirs is None else ArrayAttr(dict.fromkeys([*ours, *theirs]))
    other.address_spaces = both
    rw.modified(other)
    rw.erase(op)
