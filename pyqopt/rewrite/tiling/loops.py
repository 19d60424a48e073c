"""Replaces a structured op by loops over its tiles: a nest of `scf.for`, or one `scf.forall`."""

from collections.abc import Sequence
from typing import NamedTuple

from pyqopt.dialects import linalg, scf, tensor
from pyqopt.ir import AffineDim, Op, Value
from pyqopt.rewrite import Rewriter
from pyqopt.rewrite.affine import affine_min
from pyqopt.rewrite.tiling.tiles import (
    Cut,
    Cuts,
    Fuses,
    TileBuilder,
    box_of,
    fusable_producer,
    loop_range,
    operand_cuts,
)


class Step(NamedTuple):
    """A loop of the op, and its tile size."""

    loop: int
    size: int


def _cut_at(rw: Rewriter, start: Value, size: int, begin: int, end: Value | int) -> Cut:
    """The tile at `start`, which is short if it would pass the end."""
    if size == 1 or (isinstance(end, int) and (end - begin) % size == 0):
        return Cut(start, size)
    rest = AffineDim(1) - AffineDim(0)
    return Cut(start, affine_min(rw, [rest, AffineDim(2)], [start, end, size]))


def tile_with_forall(
    rw: Rewriter, op: linalg.Structured, loop: int, runs: Sequence[tuple[int, int]]
) -> None:
    """Split an independent loop over threads, with one forall for each `(end, tile size)`."""
    rw.before(op)
    results, begin = op.inits, 0
    for end, size in runs:
        forall = rw.insert(scf.Forall.of([begin], [end], [size], results))
        with rw.before(forall.terminator):
            tile = {loop: _cut_at(rw, forall.body.arguments[0], size, begin, end)}
            builder = TileBuilder(rw)
            operands, boxes = builder.inputs(op, tile), []
            for index, shared in zip(op.init_indices, forall.iter_args, strict=True):
                boxes.append(box_of(rw, shared, operand_cuts(rw, op, index, tile)))
                operands.append(rw.add(tensor.ExtractSlice.build(shared, *boxes[-1])))
            parts = builder.clone(op, tile, operands).results
            rw.at_end(forall.terminator.regions[0].block)
            for part, shared, box in zip(parts, forall.iter_args, boxes, strict=True):
                rw.insert(tensor.ParallelInsertSlice.build(part, shared, *box))
        results, begin = forall.results, end
    rw.replace(op, results)


def tile_with_for(
    rw: Rewriter, op: linalg.Structured, steps: Sequence[Step], fuses: Fuses, *, peel: bool = False
) -> None:
    """Tile the loops of `steps`, outermost first, and compute producers of inputs inside.

    With `peel`, a static loop's short last tile follows the loop, so that every shape is static;
    and a tile of the results is carried through the inner loops that do not move it.
    """
    _Nest(rw, op, steps, fuses, peel).build()


class _Export(NamedTuple):
    """A fused result that is also used after the nest, and how the tiled op reaches it."""

    value: Value
    loops: tuple[int, ...]
    """For each of its dimensions, the tiled op's loop over it; -1 if there is none."""
    users: list[Op]


class _Nest:
    def __init__(
        self, rw: Rewriter, op: linalg.Structured, steps: Sequence[Step], fuses: Fuses, peel: bool
    ) -> None:
        self.rw = rw
        self.op = op
        self.steps = steps
        self.fuses = fuses
        self.peel = peel
        self.exports = _exports(op, fuses)
        moving = {loop for map in op.indexing_maps[op.num_inputs :] for loop in map.used_dims}
        depths = [depth for depth, step in enumerate(steps, 1) if step.loop in moving or not peel]
        self.slicing_depth = max(depths, default=0)
        rw.before(op)
        self.ends = [loop_range(rw, op, step.loop) for step in steps]

    def build(self) -> None:
        op, count = self.op, len(self.op.results)
        carried = op.inits
        for export in self.exports:
            producer = export.value.owner
            assert isinstance(producer, linalg.Structured)
            carried.append(producer.tied_init(export.value).value)
        results = self._level(0, {}, carried)
        for export, result in zip(self.exports, results[count:], strict=True):
            for user in export.users:
                user.set_operands([result if v is export.value else v for v in user.operands])
        self.rw.replace(op, results[:count])

    def _level(self, depth: int, tile: Cuts, carried: list[Value]) -> list[Value]:
        rw, op = self.rw, self.op
        if depth != self.slicing_depth or not depth:
            return self._loop(depth, tile, carried)
        inputs = self._inputs(tile) if depth == len(self.steps) else None
        wholes, others = carried[: len(op.results)], carried[len(op.results) :]
        boxes = [
            box_of(rw, whole, operand_cuts(rw, op, index, tile))
            for index, whole in zip(op.init_indices, wholes, strict=True)
        ]
        parts: list[Value] = [
            rw.add(tensor.ExtractSlice.build(whole, *box))
            for whole, box in zip(wholes, boxes, strict=True)
        ]
        if inputs is None:
            results = self._loop(depth, tile, parts + others)
        else:
            results = self._compute(tile, *inputs, parts + others)
        for number, (whole, box) in enumerate(zip(wholes, boxes, strict=True)):
            results[number] = rw.add(tensor.InsertSlice.build(results[number], whole, *box))
        return results

    def _loop(self, depth: int, tile: Cuts, carried: list[Value]) -> list[Value]:
        if depth == len(self.steps):
            return self._compute(tile, *self._inputs(tile), carried)
        rw, (loop, size), end = self.rw, self.steps[depth], self.ends[depth]
        last = None
        if self.peel and isinstance(end, int) and end % size:
            last = Cut(end - end % size, end % size)
            end -= end % size
        if self.peel and end == size:
            carried = self._level(depth + 1, {**tile, loop: Cut(0, size)}, carried)
        elif last is None or end:
            nest = rw.insert(scf.For.of(rw.index(0), rw.index(end), rw.index(size), carried))
            with rw.before(nest.terminator):
                cut = _cut_at(rw, nest.induction_var, size, 0, end)
                yielded = self._level(depth + 1, {**tile, loop: cut}, list(nest.iter_args))
            nest.terminator.set_operands(yielded)
            carried = list(nest.results)
        return carried if last is None else self._level(depth + 1, {**tile, loop: last}, carried)

    def _inputs(self, tile: Cuts) -> tuple[TileBuilder, list[Value]]:
        builder = TileBuilder(self.rw, self.fuses)
        return builder, builder.inputs(self.op, tile)

    def _compute(
        self, tile: Cuts, builder: TileBuilder, inputs: list[Value], carried: list[Value]
    ) -> list[Value]:
        rw, count = self.rw, len(self.op.results)
        results = list(builder.clone(self.op, tile, inputs + carried[:count]).results)
        for export, whole in zip(self.exports, carried[count:], strict=True):
            cuts = {index: tile[loop] for index, loop in enumerate(export.loops) if loop in tile}
            part = builder.part(export.value, cuts)
            results.append(rw.add(tensor.InsertSlice.build(part, whole, *box_of(rw, whole, cuts))))
        return results


def _exports(op: linalg.Structured, fuses: Fuses) -> list[_Export]:
    """The fused results that the tiles cover, and that only ops after the nest need whole.

    Any other producer with more users stays, and the nest computes its tiles again.
    """
    covered: dict[Value, tuple[int, ...]] = {}
    fused: dict[Op, dict[int, int]] = {op: {loop: loop for loop in range(op.num_loops)}}
    pending = [op]
    for consumer in pending:
        if min(consumer.static_loop_ranges, default=1) < 1:
            continue
        for value, map in zip(consumer.inputs, consumer.indexing_maps, strict=False):
            producer = fusable_producer(value, fuses)
            if producer is not None and producer not in fused and map.is_projected_permutation:
                covered[value] = tuple(fused[consumer].get(n, -1) for n in map.dim_positions or ())
                own = producer.indexing_maps[producer.tied_init(value).index].dim_positions or ()
                fused[producer] = dict(zip(own, covered[value], strict=True))
                pending.append(producer)
    exports = []
    for value, loops in covered.items():
        users = [user for user in value.users if user not in fused]
        peers = [op.block.ancestor_of(user) for user in users]
        if users and all(peer is not None and op.is_before(peer) for peer in peers):
            exports.append(_Export(value, loops, users))
    return exports
