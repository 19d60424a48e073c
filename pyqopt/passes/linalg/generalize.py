"""The `linalg-generalize-named-ops` pass."""

from pyqopt.dialects import linalg
from pyqopt.ir import Op
from pyqopt.rewrite import Pass, PatternSet, Rewriter, apply_patterns
from pyqopt.rewrite.block_merging import simplify_regions_aggressively
from pyqopt.semantics.linalg.generalize import generalize

_patterns = PatternSet()


@_patterns.on(linalg.Structured)
def _generalize(op: linalg.Structured, rw: Rewriter) -> None:
    """A named op -> a generic."""
    generalize(op, rw)


class GeneralizeNamedOps(Pass, name="linalg-generalize-named-ops"):
    """Rewrite every named structured op as a `linalg.generic`."""

    is_by_function = True

    def run(self, root: Op, rw: Rewriter) -> None:
        apply_patterns(
            root, _patterns, top_down=False, simplify_regions=simplify_regions_aggressively
        )
