"""The `loop-invariant-code-motion` pass."""

from pyqopt.analysis.effects import is_pure
from pyqopt.dialects.interfaces import LoopLike
from pyqopt.ir import Op, Region, Terminator
from pyqopt.ir.traits import DependsOnParent
from pyqopt.rewrite import Pass, Rewriter


class LoopInvariantCodeMotion(Pass, name="loop-invariant-code-motion"):
    """Move ops that give the same result in every iteration out of their loop.

    A loop may not run at all, so an op stays if it touches memory, may trap or may not end.
    """

    is_by_function = True

    def run(self, root: Op, rw: Rewriter) -> None:
        for loop in root.walk(LoopLike, post_order=True):
            if loop is root:
                continue
            for region in loop.loop_regions:
                for op in [op for block in region.blocks for op in block.ops]:
                    if _is_invariant(op, region):
                        rw.move_before(op, loop)


def _is_invariant(op: Op, body: Region) -> bool:
    if Terminator in op.traits or DependsOnParent in op.traits:
        return False
    if any(value.block.parent is body for value in op.operands) or not is_pure(op):
        return False
    inner_ops = (inner for region in op.regions for inner in region.walk())
    return all(value.block.parent is not body for inner in inner_ops for value in inner.operands)
