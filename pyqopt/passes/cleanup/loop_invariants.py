"""The `loop-invariant-code-motion` pass."""

from pyqopt.analysis.control import Control
from pyqopt.analysis.effects import is_movable, is_speculatable
from pyqopt.dialects.interfaces import LoopLike
from pyqopt.ir import Op, Region, Terminator
from pyqopt.ir.traits import DependsOnParent
from pyqopt.rewrite import Pass, Rewriter


class LoopInvariantCodeMotion(Pass, name="loop-invariant-code-motion"):
    """Move ops that give the same result in every iteration out of their loop.

    An op stays if it touches memory, may trap or may not end. One that needs indices in bounds,
    sizes that agree or a positive divisor moves only if that is proved, or if the loop is sure to
    reach it.
    """

    is_by_function = True

    def run(self, root: Op, rw: Rewriter) -> None:
        control = Control()
        for loop in root.walk(LoopLike, post_order=True):
            if loop is root:
                continue
            for region in loop.loop_regions:
                for op in [op for block in region.blocks for op in block.ops]:
                    if _is_invariant(op, region) and (
                        is_speculatable(op) or control.leads_to(loop, op)
                    ):
                        rw.move_before(op, loop)


def _is_invariant(op: Op, body: Region) -> bool:
    if Terminator in op.traits or DependsOnParent in op.traits:
        return False
    if any(value.block.parent is body for value in op.operands) or not is_movable(op):
        return False
    inner_ops = (inner for region in op.regions for inner in region.walk())
    return all(value.block.parent is not body for inner in inner_ops for value in inner.operands)
