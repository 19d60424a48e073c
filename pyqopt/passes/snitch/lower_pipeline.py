"""The `quidditch-lower-pipeline-op` pass."""

from collections.abc import Sequence

from pyqopt.analysis.bounds import Bounds
from pyqopt.analysis.constants import constant_int
from pyqopt.dialects import affine, arith, scf
from pyqopt.dialects.quidditch_snitch import Pipeline
from pyqopt.ir import (
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineMap,
    AffineSymbol,
    IRMapping,
    Op,
    Value,
)
from pyqopt.passes.snitch.rotation import check_fixed_size, hoistable_allocas, rotate
from pyqopt.rewrite import Pass, Rewriter
from pyqopt.rewrite.affine import compose

Edges = list[list[Value]]
"""For each stage but the last, what it yielded most recently."""


class LowerPipeline(Pass, name="quidditch-lower-pipeline-op"):
    """Turn each pipeline on buffers into a prologue, an `scf.for` and an epilogue.

    In one turn of the loop each stage runs another iteration, so an alloca inside gets one copy
    for each stage. A pipeline that may be too short to fill is guarded.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        for pipeline in root.walk(Pipeline, post_order=True):
            if not pipeline.is_on_tensors:
                _Lowering(pipeline, rw).run()


class _Lowering:
    def __init__(self, pipeline: Pipeline, rw: Rewriter) -> None:
        self.op = pipeline
        self.rw = rw
        self.stages = pipeline.blocks
        self.count = len(self.stages)
        known = constant_int(pipeline.step)
        if known is not None and known <= 0:
            raise pipeline.error("cannot be lowered, because its step is not positive")
        self.step = AffineSymbol(0) if known is None else AffineConstant(known)

    def run(self) -> None:
        op, rw = self.op, self.rw
        fills = self._fills()
        self._rotate_allocas()
        rw.before(op)
        if fills is None:
            last_in_prologue = self._apply(
                AffineDim(0) + self.step * (self.count - 2), op.lower_bound
            )
            is_long = rw.add(arith.CmpI("slt", last_in_prologue, op.upper_bound))
            guard = rw.insert(scf.If.build(is_long, with_else=self.count > 2))
            rw.before(guard.then_yield)
            self._emit_overlapped()
            if self.count > 2:
                rw.before(guard.else_yield)
                self._emit_in_sequence()
        elif fills:
            self._emit_overlapped()
        else:
            self._emit_in_sequence()
        rw.erase(op)

    def _fills(self) -> bool | None:
        """Whether there are as many iterations as the prologue starts; None if it depends."""
        bounds = Bounds()
        lower, upper, step = map(bounds.of, self.op.operands)
        last_in_prologue = lower + step * (self.count - 2)
        if self.count == 1 or bounds.is_at_most(last_in_prologue + 1, upper):
            return True
        return False if bounds.is_at_most(upper, last_in_prologue) else None

    def _apply(self, expr: AffineExpr, *dims: Value) -> Value:
        map = AffineMap(len(dims), 1, [expr])
        return self.rw.add(affine.Apply(*compose(map, [*dims, self.op.step])))

    def _rotate_allocas(self) -> None:
        allocas = hoistable_allocas(self.op)
        for alloca in allocas:
            check_fixed_size(alloca, self.op)
        for alloca in allocas:
            stage = next(stage for stage in self.stages if stage.ancestor_of(alloca))
            self.rw.before(alloca)
            turn = self._apply(AffineDim(0) // self.step % self.count, stage.arguments[0])
            rotate(alloca, self.op, self.count, turn, self.rw)

    def _emit_stage(self, number: int, iteration: Value, given: Sequence[Value]) -> list[Value]:
        stage = self.stages[number]
        mapping: IRMapping = dict(zip(stage.arguments, [iteration, *given], strict=True))
        for op in stage.ops[:-1]:
            self.rw.clone(op, mapping)
        return [mapping.get(value, value) for value in stage.terminator.operands]

    def _emit_turn(self, numbers: range, time: Value, edges: Edges) -> Edges:
        """Stage j runs the iteration that stage 0 began j steps before `time`."""
        after = [*edges, []]
        for number in numbers:
            iteration = self._apply(AffineDim(0) - self.step * number, time)
            after[number] = self._emit_stage(number, iteration, edges[number - 1] if number else [])
        return after[:-1]

    def _emit_overlapped(self) -> None:
        op, rw, count = self.op, self.rw, self.count
        edges: Edges = [[] for _ in range(count - 1)]
        time: Value = op.lower_bound
        for started in range(1, count):
            edges = self._emit_turn(range(started), time, edges)
            time = rw.add(arith.AddI(time, op.step))

        loop = rw.insert(scf.For.build(time, op.upper_bound, op.step, _flattened(edges)))
        with rw.before(loop.terminator):
            turned = self._emit_turn(range(count), loop.induction_var, _like(edges, loop.iter_args))
        loop.terminator.set_operands(_flattened(turned))
        edges = _like(edges, loop.results)

        lower, upper = AffineDim(0), AffineDim(1)
        for first in range(1, count):
            if first == 1:
                end = lower + (upper - lower).ceildiv(self.step) * self.step
                time = self._apply(end, op.lower_bound, op.upper_bound)
            else:
                time = rw.add(arith.AddI(time, op.step))
            edges = self._emit_turn(range(first, count), time, edges)

    def _emit_in_sequence(self) -> None:
        loop = self.rw.insert(scf.For.build(self.op.lower_bound, self.op.upper_bound, self.op.step))
        self.rw.before(loop.terminator)
        given: list[Value] = []
        for number in range(self.count):
            given = self._emit_stage(number, loop.induction_var, given)


def _flattened(edges: Edges) -> list[Value]:
    return [value for edge in edges for value in edge]


def _like(edges: Edges, values: Sequence[Value]) -> Edges:
    remaining = iter(values)
    return [[next(remaining) for _ in edge] for edge in edges]
