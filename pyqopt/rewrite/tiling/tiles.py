"""One tile of a structured op: slices of its operands, with producers computed in their place."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pyqopt.analysis.constants import constant_int
from pyqopt.analysis.effects import is_effect_free
from pyqopt.dialects import linalg, tensor
from pyqopt.dialects.linalg.subscripts import is_independent, loops_in, overwrites, window_of
from pyqopt.ir import AffineConstant, AffineDim, AffineExpr, Op, TensorType, Value
from pyqopt.rewrite import Rewriter
from pyqopt.rewrite.affine import affine_apply
from pyqopt.rewrite.shapes import Shape, dim


class Cut(NamedTuple):
    """A run of a loop's iterations, or of a dimension's elements."""

    offset: Value | int
    size: Value | int


Cuts = dict[int, Cut]
"""By loop or by dimension. One that has no entry is whole."""

Fuses = Callable[[Op], bool]
"""Whether the caller wants a producer to be computed tile by tile."""


def loop_range(rw: Rewriter, op: linalg.Structured, loop: int) -> Value | int:
    operand, position = op.loop_sources[loop]
    known = op.static_loop_ranges[loop]
    return known if known >= 0 else dim(rw, op.operands[operand], position)


def operand_cuts(rw: Rewriter, op: linalg.Structured, index: int, tile: Cuts) -> Cuts:
    """The part of an operand that a tile of the loops touches."""
    cuts = {}
    for position, subscript in enumerate(op.indexing_maps[index].results):
        if not any(loop in tile for loop in loops_in(subscript)):
            continue
        if isinstance(subscript, AffineDim):
            cuts[position] = tile[subscript.position]
            continue
        window = window_of(subscript)
        assert window is not None, "the loop cannot be tiled"
        # The tile keeps the map, and so adds the constant itself.
        start: AffineExpr = AffineConstant(0)
        for number, (_, stride) in enumerate(window.strides):
            start += AffineDim(number) * stride
        size = start + (window.constant + 1 - sum(stride for _, stride in window.strides))
        runs = [tile.get(loop) or Cut(0, loop_range(rw, op, loop)) for loop, _ in window.strides]
        cuts[position] = Cut(
            affine_apply(rw, start, [run.offset for run in runs]),
            affine_apply(rw, size, [run.size for run in runs]),
        )
    return cuts


def box_of(rw: Rewriter, whole: Value[Any], cuts: Cuts) -> tuple[Shape, Shape]:
    """The offsets and sizes of a slice."""
    runs = [cuts.get(index) or Cut(0, dim(rw, whole, index)) for index in range(whole.type.rank)]
    return [run.offset for run in runs], [run.size for run in runs]


def fusable_producer(value: Value, fuses: Fuses) -> linalg.Structured | None:
    """The op that makes `value`, if any box of it can be computed alone."""
    op = value.owner
    if not (isinstance(op, linalg.Structured) and fuses(op) and is_effect_free(op)):
        return None
    map = op.indexing_maps[op.tied_init(value).index]
    loops = map.dim_positions or ()
    return (
        op if map.is_projected_permutation and all(is_independent(op, n) for n in loops) else None
    )


class TileBuilder:
    """Builds at the rewriter's insertion point. Use a new one for each place."""

    def __init__(self, rw: Rewriter, fuses: Fuses = lambda op: False) -> None:
        self.rw = rw
        self.fuses = fuses
        self._fused: dict[tuple[Any, ...], linalg.Structured] = {}

    def inputs(self, op: linalg.Structured, tile: Cuts) -> list[Value]:
        return [
            self.part(value, operand_cuts(self.rw, op, index, tile))
            for index, value in enumerate(op.inputs)
        ]

    def clone(
        self, op: linalg.Structured, tile: Cuts, operands: Sequence[Value]
    ) -> linalg.Structured:
        """The op on a tile's operands; `linalg.index` still counts from the start of the whole."""
        rw = self.rw
        clone = rw.insert(op.clone_onto(operands))
        for index in clone.index_ops:
            if index.dim in tile:
                uses = index.result.uses
                with rw.after(index):
                    terms = [index.result, tile[index.dim].offset]
                    shifted = rw.index(affine_apply(rw, AffineDim(0) + AffineDim(1), terms))
                for user, position in uses:
                    rw.set_operand(user, position, shifted)
        return clone

    def part(self, value: Value, cuts: Cuts) -> Value:
        """A box of an input."""
        if not isinstance(value.type, TensorType):
            return value
        rw, owner = self.rw, value.owner
        if producer := fusable_producer(value, self.fuses):
            return self._fuse(producer, value, cuts)
        if isinstance(owner, tensor.ExtractSlice) and _is_plain(owner):
            merged = {}
            for position, outer in enumerate(map(Cut, owner.mixed_offsets, owner.mixed_sizes)):
                inner = cuts.get(position) or Cut(0, outer.size)
                offset = affine_apply(rw, AffineDim(0) + AffineDim(1), [outer.offset, inner.offset])
                merged[position] = Cut(offset, inner.size)
            return self.part(owner.source, merged)
        return self._slice(value, cuts, is_blank=isinstance(owner, tensor.Empty))

    def _slice(self, value: Value[Any], cuts: Cuts, is_blank: bool) -> Value:
        if not cuts and not is_blank:
            return value
        offsets, sizes = box_of(self.rw, value, cuts)
        if is_blank:
            return self.rw.add(tensor.Empty.build(sizes, value.type.element, value.type.encoding))
        return self.rw.add(tensor.ExtractSlice.build(value, offsets, sizes))

    def _fuse(self, producer: linalg.Structured, result: Value, cuts: Cuts) -> Value:
        tile = producer_tile(producer, result, cuts)
        key = producer, *sorted(tile.items(), key=lambda entry: entry[0])
        if key not in self._fused:
            operands = self.inputs(producer, tile)
            for index in producer.init_indices:
                init, part = producer.operands[index], operand_cuts(self.rw, producer, index, tile)
                is_blank = overwrites(producer, index) or isinstance(init.owner, tensor.Empty)
                operands.append(self._slice(init, part, is_blank))
            self._fused[key] = self.clone(producer, tile, operands)
        return self._fused[key].results[result.index]


def producer_tile(producer: linalg.Structured, result: Value, cuts: Cuts) -> Cuts:
    """The tile of a fusable op that computes a box of its result."""
    loops = producer.indexing_maps[producer.tied_init(result).index].dim_positions or ()
    return {loops[position]: cut for position, cut in cuts.items()}


def _is_plain(slice: tensor.ExtractSlice) -> bool:
    return not slice.is_rank_reducing and all(constant_int(s) == 1 for s in slice.mixed_strides)
