"""The `quidditch-tensor-tile` pass."""

from pyqopt.dialects import linalg
from pyqopt.dialects import quidditch_snitch as snitch
from pyqopt.dialects.functions import FunctionLike
from pyqopt.ir import Op
from pyqopt.passes.snitch.compute_ops import (
    compute_ops,
    is_tiled,
    l1_steps,
    structured_ops,
    thread_loops,
    thread_step,
)
from pyqopt.rewrite import Pass, PatternSet, Rewriter, apply_patterns, option
from pyqopt.rewrite.tiling import tile_with_for, tile_with_forall


def is_unconfigured(op: Op) -> bool:
    """Whether it is a structured op with no tiles of its own. A later pass fuses pads."""
    return isinstance(op, linalg.Structured) and snitch.lowering_config(op) is None


class TensorTile(Pass, name="quidditch-tensor-tile", anchor=FunctionLike):
    """Tile linalg ops by their `l1_tiles`, or split them over the compute cores.

    At the `l1` level, producers with no `lowering_config` are computed inside the loops of the op
    that reads them. At the `thread` level, the largest parallel loop becomes an `scf.forall`.
    """

    tiling_level: str = option(default="l1", help="What to tile for.", choices=("l1", "thread"))
    peel: bool = option(
        default=False, help="Keep shapes static: run what a tile size leaves over after the loop."
    )

    def run(self, root: Op, rw: Rewriter) -> None:
        if self.tiling_level == "l1":
            for op in filter(is_tiled, compute_ops(root)):
                self._tile_for_l1(op, rw)
        else:
            for op in structured_ops(root):
                self._tile_for_threads(op, rw)
        apply_patterns(root, PatternSet())

    def _tile_for_l1(self, op: Op, rw: Rewriter) -> None:
        config = snitch.lowering_config(op)
        if config is None or not isinstance(op, linalg.Structured):
            raise op.error("has 'l1_tiles', but no indexing maps to be tiled by")
        tile_with_for(rw, op, l1_steps(op, config), is_unconfigured, peel=self.peel)

    def _tile_for_threads(self, op: linalg.Structured, rw: Rewriter) -> None:
        cores, sizes = snitch.compute_cores(op), op.static_loop_ranges
        if cores is None or (step := thread_step(thread_loops(op), sizes, cores)) is None:
            return
        size = sizes[step.loop]
        runs = [(size, step.size)]
        if self.peel and size % step.size:
            # Equal shares, and then one more for some cores: no core does more than before.
            runs = [(size - size % cores, size // cores), (size, 1)]
        tile_with_forall(rw, op, step.loop, runs)
