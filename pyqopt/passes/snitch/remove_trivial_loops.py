"""The `quidditch-remove-trivial-loops` pass."""

from pyqopt.analysis.bounds import Bounds
from pyqopt.analysis.cores import Divergence
from pyqopt.dialects import memref, scf
from pyqopt.dialects.functions import FunctionLike
from pyqopt.ir import Op
from pyqopt.rewrite import Pass, PatternSet, Rewriter, apply_patterns

_patterns = PatternSet()


class RemoveTrivialLoops(Pass, name="quidditch-remove-trivial-loops", anchor=FunctionLike):
    """Inline each `scf.for` that runs exactly once on every core and in every workgroup.

    The pass also folds and erases dead ops.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        apply_patterns(root, _patterns)


@_patterns.on(scf.For)
def inline_single_iteration(op: scf.For, rw: Rewriter) -> None:
    """for i = lb to ub step s {f(i)} -> f(lb), when lb < ub <= lb + s."""
    bounds = Bounds()
    lower, upper, step = map(bounds.of, (op.lower_bound, op.upper_bound, op.step))
    if op.unsigned_cmp and not bounds.is_at_most(0, lower):
        return
    if bounds.is_at_most(lower + 1, upper) and bounds.is_at_most(upper, lower + step):
        if _allocates_for_each_core(op):
            return
        rw.replace(op, rw.inline_body(op.body.block, op, [op.lower_bound, *op.init_args]))


def _allocates_for_each_core(loop: scf.For) -> bool:
    """Outside a loop over the cores, the allocation would be one buffer for all of them."""
    function, allocation = loop.enclosing(FunctionLike), next(loop.walk(memref.AllocLike), None)
    if function is None or allocation is None:
        return False
    return Divergence(function).has_varying_operand(loop)
