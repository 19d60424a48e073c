"""The `strip-debuginfo` pass."""

from pyqopt.ir import UNKNOWN_LOC, Op
from pyqopt.rewrite import Pass, Rewriter


class StripDebugInfo(Pass, name="strip-debuginfo"):
    """Make the location of every op and block argument unknown."""

    def run(self, root: Op, rw: Rewriter) -> None:
        for op in root.walk():
            op.loc = UNKNOWN_LOC
            for region in op.regions:
                for block in region.blocks:
                    block.argument_locs = [UNKNOWN_LOC] * len(block.arguments)
