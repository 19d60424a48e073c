"""Replaces an op on tensors by loops over its tiles: a nest of `scf.for`, or `scf.forall`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyqopt.dialects import scf, tensor
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.ir import AffineDim, Op, Value
from pyqopt.rewrite.affine import affine_min
from pyqopt.rewrite.rewriter import Rewriter
from pyqopt.rewrite.tiling.interface import Cut, Cuts, LoopTiling, TilingResult, box_of, tiling_of
from pyqopt.rewrite.tiling.tiles import Fuses, TileBuilder, fusable_producer, fuses_nothing

_Loops = LoopTiling[DestinationStyle]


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


def _checked(op: Op, steps: Sequence[Step], allows: Callable[[_Loops, int], bool]) -> _Loops:
    tiling = tiling_of(op)
    if not isinstance(tiling, LoopTiling) or not tiling.op.is_on_tensors:
        raise op.error("cannot be tiled: it is no nest of loops over tensors")
    loops = [step.loop for step in steps]
    for loop, size in steps:
        is_valid = 0 <= loop < len(tiling.static_ranges) and size > 0 and loops.count(loop) == 1
        if not is_valid or not allows(tiling, loop):
            raise op.error(f"cannot be tiled by {size} along loop {loop}")
    return tiling


def _replace(rw: Rewriter, op: Op, results: Sequence[Value], made: TilingResult) -> TilingResult:
    made.replacements.update(zip(op.results, results, strict=True))
    rw.replace(op, results)
    return made


def tile_with_forall(
    rw: Rewriter, op: Op, loop: int, runs: Sequence[tuple[int, int]]
) -> TilingResult:
    """Split an independent loop over threads, with one forall for each `(end, tile size)`."""
    step = Step(loop, min(size for _, size in runs))
    tiling = _checked(op, [step], lambda each, loop: each.is_independent(loop))
    made = TilingResult()
    rw.before(op)
    results, begin = [init.value for init in tiling.op.init_uses], 0
    for end, size in runs:
        forall = rw.insert(scf.Forall.build([begin], [end], [size], results))
        made.loops.append(forall)
        with rw.before(forall.terminator):
            tile = {loop: _cut_at(rw, forall.body.arguments[0], size, begin, end)}
            builder = TileBuilder(rw, made=made)
            inputs, inits, boxes = tiling.input_parts(builder, tile), [], []
            for index, shared in zip(tiling.op.init_indices, forall.iter_args, strict=True):
                boxes.append(box_of(rw, shared, tiling.operand_cuts(rw, index, tile)))
                inits.append(builder.slice(shared, *boxes[-1]))
            made.tiled_ops.append(tiling.build_tile(rw, tile, tiling.in_order(inputs, inits)))
            parts = made.tiled_ops[-1].results
            rw.at_end(forall.terminator.regions[0].block)
            for part, shared, box in zip(parts, forall.iter_args, boxes, strict=True):
                rw.insert(tensor.ParallelInsertSlice.build(part, shared, *box))
        results, begin = forall.results, end
    return _replace(rw, op, results, made)


def tile_with_for(
    rw: Rewriter, op: Op, steps: Sequence[Step], fuses: Fuses = fuses_nothing, *, peel: bool = False
) -> TilingResult:
    """Tile the loops of `steps`, outermost first, and compute producers of inputs inside.

    With `peel`, a static loop's short last tile follows the loop, so that every shape is static;
    and a tile of the results is carried through the inner loops that do not move it.
    """
    tiling = _checked(op, steps, lambda each, loop: each.can_tile(loop))
    return _Nest(rw, tiling, steps, fuses, peel).build()


class _Export(NamedTuple):
    """A fused result that is also used after the nest, and how the tiled op reaches it."""

    value: Value
    loops: tuple[int, ...]
    """For each of its dimensions, the tiled op's loop over it; -1 if there is none."""
    users: list[Op]


class _Nest:
    def __init__(
        self, rw: Rewriter, tiling: _Loops, steps: Sequence[Step], fuses: Fuses, peel: bool
    ) -> None:
        self.rw = rw
        self.tiling = tiling
        self.op = op = tiling.op
        self.made = TilingResult()
        self.steps = steps
        self.fuses = fuses
        self.peel = peel
        self.exports = _exports(tiling, fuses)
        moving = {loop for index in op.init_indices for loop in tiling.moving_loops(index)}
        depths = [depth for depth, step in enumerate(steps, 1) if step.loop in moving or not peel]
        self.slicing_depth = max(depths, default=0)
        rw.before(op)
        self.ends = [tiling.loop_range(rw, step.loop) for step in steps]

    def build(self) -> TilingResult:
        op, count = self.op, len(self.op.results)
        carried = [init.value for init in op.init_uses]
        for export in self.exports:
            producer = export.value.owner
            assert isinstance(producer, DestinationStyle)
            carried.append(producer.tied_init(export.value).value)
        results = self._level(0, {}, carried)
        for export, result in zip(self.exports, results[count:], strict=True):
            self.made.replacements[export.value] = result
            for user in export.users:
                user.set_operands([result if v is export.value else v for v in user.operands])
        return _replace(self.rw, op, results[:count], self.made)

    def _level(self, depth: int, tile: Cuts, carried: list[Value]) -> list[Value]:
        rw, op = self.rw, self.op
        if depth != self.slicing_depth or not depth:
            return self._loop(depth, tile, carried)
        inputs = self._inputs(tile) if depth == len(self.steps) else None
        wholes, others = carried[: len(op.results)], carried[len(op.results) :]
        boxes = [
            box_of(rw, whole, self.tiling.operand_cuts(rw, index, tile))
            for index, whole in zip(op.init_indices, wholes, strict=True)
        ]
        builder = TileBuilder(rw, made=self.made)
        parts = [builder.slice(whole, *box) for whole, box in zip(wholes, boxes, strict=True)]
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
            nest = rw.insert(scf.For.build(rw.index(0), rw.index(end), rw.index(size), carried))
            self.made.loops.append(nest)
            with rw.before(nest.terminator):
                cut = _cut_at(rw, nest.induction_var, size, 0, end)
                yielded = self._level(depth + 1, {**tile, loop: cut}, list(nest.iter_args))
            nest.terminator.set_operands(yielded)
            carried = list(nest.results)
        return carried if last is None else self._level(depth + 1, {**tile, loop: last}, carried)

    def _inputs(self, tile: Cuts) -> tuple[TileBuilder, dict[int, Value]]:
        builder = TileBuilder(self.rw, self.fuses, self.made)
        return builder, self.tiling.input_parts(builder, tile)

    def _compute(
        self, tile: Cuts, builder: TileBuilder, inputs: dict[int, Value], carried: list[Value]
    ) -> list[Value]:
        rw, count = self.rw, len(self.op.results)
        tiled = self.tiling.build_tile(rw, tile, self.tiling.in_order(inputs, carried[:count]))
        self.made.tiled_ops.append(tiled)
        results = list(tiled.results)
        for export, whole in zip(self.exports, carried[count:], strict=True):
            cuts = {index: tile[loop] for index, loop in enumerate(export.loops) if loop in tile}
            part = builder.part(export.value, cuts)
            results.append(rw.add(tensor.InsertSlice.build(part, whole, *box_of(rw, whole, cuts))))
        return results


def _exports(tiling: _Loops, fuses: Fuses) -> list[_Export]:
    """The fused results that the tiles cover, and that only ops after the nest need whole.

    Any other producer with more users stays, and the nest computes its tiles again.
    """
    covered: dict[Value, tuple[int, ...]] = {}
    op, pending = tiling.op, [tiling]
    fused: dict[Op, dict[int, int]] = {op: {n: n for n in range(len(tiling.static_ranges))}}
    for consumer in pending:
        if min(consumer.static_ranges, default=1) < 1:
            continue
        for index, value in consumer.inputs.items():
            producer, loops = fusable_producer(value, fuses), consumer.dimension_loops(index)
            if isinstance(producer, LoopTiling) and producer.op not in fused and loops is not None:
                covered[value] = tuple(fused[consumer.op].get(loop, -1) for loop in loops)
                own = producer.result_loops(value) or ()
                fused[producer.op] = dict(zip(own, covered[value], strict=True))
                pending.append(producer)
    exports = []
    for value, loops in covered.items():
        users = [user for user in value.users if user not in fused]
        peers = [op.block.ancestor_of(user) for user in users]
        if users and all(peer is not None and op.is_before(peer) for peer in peers):
            exports.append(_Export(value, loops, users))
    return exports
