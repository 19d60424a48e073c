"""Evaluates the scf dialect."""

from __future__ import annotations

import numpy as np

from pyqopt import ir
from pyqopt.arithmetic.integers import signed, unsigned
from pyqopt.dialects import scf, tensor
from pyqopt.interp.faults import Fault, Stop, Unsupported
from pyqopt.interp.loops import counted, paced, parallel_points, points
from pyqopt.interp.machine import Frame, evaluate
from pyqopt.interp.values import Cells, Data
from pyqopt.semantics.tensor.evaluate import inserted_part


@evaluate.of(scf.If)
def evaluate_if(op: scf.If, frame: Frame) -> list[object]:
    region = op.then_region if frame.is_true(op.condition) else op.else_region
    return frame.run(region) if region.blocks else []


@evaluate.of(scf.IndexSwitch)
def evaluate_index_switch(op: scf.IndexSwitch, frame: Frame) -> list[object]:
    return frame.run(op.region_for(frame.integer(op.arg, "a condition")))


@evaluate.of(scf.ExecuteRegion)
def evaluate_execute_region(op: scf.ExecuteRegion, frame: Frame) -> list[object]:
    return frame.run(op.body)


@evaluate.of(scf.For)
def evaluate_for(op: scf.For, frame: Frame) -> list[object]:
    bounds, width = frame.integers(op.operands[:3], "a bound"), ir.bit_width(op.step.type) or 64
    if op.unsigned_cmp:
        bounds = [unsigned(bound, width) for bound in bounds]
    carried, body = frame.all(op.init_args), op.body
    for index in paced(frame, counted(frame, *bounds)):
        carried = frame.run(body, [signed(index, width), *carried])
    return carried


@evaluate.of(scf.While)
def evaluate_while(op: scf.While, frame: Frame) -> list[object]:
    carried = frame.all(op.inits)
    while True:
        frame.machine.spend(1)
        carried = frame.run(op.before, carried)[1:]
        if not frame.is_true(op.condition_op.condition):
            return carried
        carried = frame.run(op.after, carried)


def _ranges(op: scf.Parallel | scf.Forall, frame: Frame) -> list[range]:
    return [counted(frame, *frame.integers(bounds, "a bound")) for bounds in op.ranges]


@evaluate.of(scf.Parallel)
def evaluate_parallel(op: scf.Parallel, frame: Frame) -> list[object]:
    totals, reductions = frame.all(op.init_vals), op.terminator.regions
    for point in parallel_points(frame, _ranges(op, frame)):
        terms = zip(reductions, totals, frame.run(op.body, point), strict=True)
        if totals:
            with frame.machine.reduction(op.result_types):
                totals = [frame.run(region, [total, term])[0] for region, total, term in terms]
    return totals


class _SharedOutput:
    """A tensor that the iterations of a `forall` fill, each its own part."""

    def __init__(self, start: Data) -> None:
        self.cells = Cells(start)
        self._writers = np.zeros(start.shape, np.int32)

    def insert(self, op: tensor.ParallelInsertSlice, iteration: int, frame: Frame) -> None:
        index, part = inserted_part(op, self._writers.shape, frame)
        if part.array.size:
            earlier = self._writers[index]
            if np.any((earlier != 0) & (earlier != iteration)):
                raise Fault("has a data race: another iteration inserts into the same elements")
            self.cells[index] = part
            self._writers[index] = iteration


@evaluate.of(scf.Forall)
def evaluate_forall(op: scf.Forall, frame: Frame) -> list[Data]:
    """Every iteration sees the shared outputs as they were before the loop."""
    shared = [frame.data(output) for output in op.outputs]
    outputs = dict(zip(op.iter_args, map(_SharedOutput, shared), strict=True))
    # Mapped threads have private memory and barriers, which one thread cannot stand in for.
    visit = points if op.mapping and op.mapping.items else parallel_points
    for iteration, point in enumerate(visit(frame, _ranges(op, frame)), 1):
        frame.run(op.body, [*point, *shared])
        for insert in op.combining_ops:
            try:
                if not isinstance(insert, tensor.ParallelInsertSlice) or insert.dest not in outputs:
                    raise Unsupported("has no meaning that can be run")
                outputs[insert.dest].insert(insert, iteration, frame)
            except Stop as stop:
                raise stop.at(insert) from None
    return [output.cells.finished() for output in outputs.values()]
