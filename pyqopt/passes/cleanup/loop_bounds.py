"""The `scf-for-loop-canonicalization` pass."""

from pyqopt.analysis.bounds import Bounds
from pyqopt.analysis.carried_shapes import keeps_shape
from pyqopt.dialects import affine, memref, scf, tensor
from pyqopt.ir import Op
from pyqopt.rewrite import Pass, PatternSet, Rewriter, apply_patterns
from pyqopt.rewrite.affine import normalize
from pyqopt.rewrite.block_merging import simplify_regions_aggressively

_patterns = PatternSet()


class ForLoopCanonicalization(Pass, name="scf-for-loop-canonicalization"):
    """Simplify `affine.min`, `affine.max` and `dim` ops by what is known of the loops around.

    A tile size such as `min(4, 16 - i)` becomes a constant if the step divides the range.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        apply_patterns(root, _patterns, simplify_regions=simplify_regions_aggressively)


@_patterns.on(affine.Min, affine.Max)
def pick_certain_extremum(op: affine.Extremum, rw: Rewriter) -> None:
    """min(a, b) -> a, if a <= b in every iteration; likewise for max."""
    bounds, map = Bounds(), op.map
    candidates = bounds.results(map, op.operands)
    for expr, own in zip(map.results, candidates, strict=True):
        pairs = [(own, each) if isinstance(op, affine.Min) else (each, own) for each in candidates]
        if all(low is high or bounds.is_at_most(low, high) for low, high in pairs):
            rw.replace(op, affine.Apply(*normalize(map.with_results([expr]), op.operands)))
            return


@_patterns.on(tensor.Dim, memref.Dim)
def measure_initial_value(op: tensor.Dim | memref.Dim, rw: Rewriter) -> None:
    """dim(what a loop carries) -> dim(its init), if no iteration changes the shape."""
    source = op.operands[0]
    loop = source.op or source.block.parent_op
    if isinstance(loop, scf.For):
        index = source.index - (source.op is None)
        if keeps_shape(loop, index):
            rw.set_operand(op, 0, loop.init_args[index])
