"""The `pad-cleanup` pass."""

from pyqopt.ir import Op
from pyqopt.rewrite import Pass, Rewriter, apply_patterns
from pyqopt.semantics.tensor.padding.cleanup import pad_cleanup


class PadCleanup(Pass, name="pad-cleanup"):
    """Remove tensor pads that would each cost a buffer and a copy.

    A pad of a fill or of an empty tensor becomes a larger one; an undef pad (one that yields
    `ub.poison`) of a slice becomes a larger slice; pads in a row merge; a slice of a pad reads
    the pad's source; a pad by nothing goes. `nofold` pads stay, and encodings and memory spaces
    are kept.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        apply_patterns(root, pad_cleanup)
