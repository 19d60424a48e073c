"""The passes `scf-forall-to-for` and `scf-forall-to-parallel`: parallel loops as simpler ones."""

from collections.abc import Sequence

from pyqopt.dialects import scf
from pyqopt.dialects.scf.common import known_integer
from pyqopt.ir import Op, Value, op_class
from pyqopt.rewrite import Pass, Rewriter

Bounds = Sequence[Sequence[Value]]
"""The lower bounds, the upper bounds and the steps."""


class ForallToFor(Pass, name="scf-forall-to-for"):
    """Rewrite each `scf.forall` as a nest of `scf.for`, which carries its shared tensors."""

    is_by_function = True

    def run(self, root: Op, rw: Rewriter) -> None:
        for op in root.walk(scf.Forall, post_order=True):
            _forall_to_for(op, rw)


class ForallToParallel(Pass, name="scf-forall-to-parallel"):
    """Rewrite each `scf.forall` as an `scf.parallel`. It must have no shared tensors."""

    is_by_function = True

    def run(self, root: Op, rw: Rewriter) -> None:
        for op in root.walk(scf.Forall, post_order=True):
            forall_to_parallel(op, rw)


def _bounds(op: scf.Forall, rw: Rewriter) -> Bounds:
    """A forall with no ranges runs once, and gets one range that says so."""
    rw.before(op)
    return [
        [rw.index(each) for each in side] for side in zip(*op.ranges or [(0, 1, 1)], strict=True)
    ]


def _nest(bounds: Bounds, inits: Sequence[Value], rw: Rewriter) -> list[scf.For]:
    """Empty loops, outermost first, each of which yields the results of the next."""
    loops: list[scf.For] = []
    for lower, upper, step in zip(*bounds, strict=True):
        loop = rw.insert(scf.For.build(lower, upper, step, inits))
        if loops:
            loops[-1].terminator.set_operands(loop.results)
        loops.append(loop)
        inits = loop.iter_args
        rw.before(loop.terminator)
    return loops


def _forall_to_for(op: scf.Forall, rw: Rewriter) -> None:
    writes, in_parallel = op.combining_ops, op.terminator
    for write in writes:
        if write.name != "tensor.parallel_insert_slice":
            raise write.error("has no sequential form, so its 'scf.forall' cannot become a loop")
    loops = _nest(_bounds(op, rw), op.outputs, rw)
    end, shared = loops[-1].terminator, loops[-1].iter_args
    indices = [loop.induction_var for loop in loops[: op.rank]]
    rw.inline_block(op.body.block, end, [*indices, *shared])
    latest = {tensor: tensor for tensor in shared}
    for write in writes:
        source, dest, *place = write.operands
        insert = op_class("tensor.insert_slice").create(
            [source, latest[dest], *place], [dest.type], write.properties, segments=write.segments
        )
        latest[dest] = rw.add(insert.with_loc(write.loc))
    rw.erase(in_parallel)
    end.set_operands(latest.values())
    rw.replace(op, loops[0])


def forall_to_parallel(op: scf.Forall, rw: Rewriter) -> scf.Parallel:
    if op.results:
        raise op.error("has shared tensors; bufferize it first, or use --scf-forall-to-for")
    steps = [known_integer(step) for _, _, step in op.ranges]
    if any(step is not None and step <= 0 for step in steps):
        raise op.error("has a step that is not positive")
    loop = rw.insert(scf.Parallel.build(*_bounds(op, rw)))
    rw.inline_body(op.body.block, loop.terminator, loop.induction_vars[: op.rank])
    if op.mapping is not None:
        loop.attributes["mapping"] = op.mapping
    rw.erase(op)
    return loop


def parallel_to_for(op: scf.Parallel, rw: Rewriter) -> scf.For:
    """The iterations in order, each of which adds its terms to the reductions."""
    rw.before(op)
    loops = _nest((op.lower_bound, op.upper_bound, op.step), op.init_vals, rw)
    end, reduce = loops[-1].terminator, op.terminator
    rw.inline_block(op.body.block, end, [loop.induction_var for loop in loops])
    terms = zip(reduce.regions, loops[-1].iter_args, reduce.operands, strict=True)
    end.set_operands([rw.inline_body(region.block, end, pair)[0] for region, *pair in terms])
    rw.erase(reduce)
    rw.replace(op, loops[0])
    return loops[0]
