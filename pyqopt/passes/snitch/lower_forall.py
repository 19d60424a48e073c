"""The `quidditch-lower-forall-op` pass."""

from pyqopt.analysis.constants import constant_int
from pyqopt.analysis.cores import Divergence
from pyqopt.dialects import affine, arith, scf
from pyqopt.dialects import quidditch_snitch as snitch
from pyqopt.dialects.functions import FunctionLike
from pyqopt.ir import AffineDim, AffineMap, Op, Value
from pyqopt.passes.snitch.rotation import check_fixed_size, hoistable_allocas, rotate
from pyqopt.rewrite import Pass, Rewriter


class LowerForall(Pass, name="quidditch-lower-forall-op"):
    """Deal the iterations of each one-dimensional `scf.forall` out to the compute cores.

    A forall stays if it has results, if the target does not give `compute_cores`, or if the
    cores have already parted ways where it is. An L1 alloca inside gets a copy for each core.

    For a step that is an argument of the function, the first iteration has Quidditch's map
    `d0 + d1 * d2`. That is not affine, so until `canonicalize` has run only pyqopt reads it.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        divergence = Divergence(root)
        dealt: set[Op] = set()
        for forall in root.walk(scf.Forall):
            cores = snitch.compute_cores(forall)
            if cores is None or forall.rank != 1 or forall.results:
                continue
            on_one_core = any(
                outer in dealt
                or isinstance(outer, snitch.MemRefMicrokernel | snitch.TensorMicrokernel)
                for outer in forall.ancestors()
            )
            if not (
                on_one_core
                or divergence.divergent_around(forall)
                or divergence.has_varying_operand(forall)
            ):
                dealt.add(_deal(forall, cores, rw))


def _deal(forall: scf.Forall, cores: int, rw: Rewriter) -> scf.For:
    in_l1 = [op for op in hoistable_allocas(forall) if op.result.type.space is snitch.L1]
    for alloca in in_l1:
        check_fixed_size(alloca, forall)
    rw.before(forall)
    lower, upper, step = map(rw.index, forall.ranges[0])
    core = rw.add(snitch.ComputeCoreIndex())
    for alloca in in_l1:
        rotate(alloca, forall, cores, core, rw)
    first = _first_iteration(lower, core, step, rw)
    stride = rw.add(affine.Apply(AffineMap(1, 0, [AffineDim(0) * cores]), [step]))
    loop = rw.insert(scf.For.build(first, upper, stride))
    rw.inline_body(forall.body.block, loop.terminator, [loop.induction_var])
    rw.erase(forall)
    return loop


def _first_iteration(lower: Value, core: Value, step: Value, rw: Rewriter) -> Value:
    """lower + core * step."""
    d0, d1, d2 = map(AffineDim, range(3))
    if (known := constant_int(step)) is not None:
        return rw.add(affine.Apply(AffineMap(2, 0, [d0 + d1 * known]), [lower, core]))
    if step.op is None and isinstance(step.block.parent_op, FunctionLike) and step.block.is_entry:
        return rw.add(affine.Apply(AffineMap(3, 0, [d0 + d1 * d2]), [lower, core, step]))
    return rw.add(arith.AddI(lower, rw.add(arith.MulI(core, step))))
