"""The operands of one tile: slices, or their producers computed in their place."""

from collections.abc import Callable

from pyqopt.analysis.constants import constant_int
from pyqopt.analysis.effects import is_effect_free
from pyqopt.dialects import tensor
from pyqopt.ir import AffineDim, Op, TensorType, Value
from pyqopt.rewrite.affine import affine_apply
from pyqopt.rewrite.rewriter import Rewriter
from pyqopt.rewrite.shapes import Shape
from pyqopt.rewrite.tiling.interface import Cut, Cuts, Tiling, TilingResult, box_of, tiling_of

Fuses = Callable[[Op], bool]
"""Whether the caller wants a producer to be computed tile by tile."""


def fuses_nothing(op: Op) -> bool:
    return False


def fusable_producer(value: Value, fuses: Fuses) -> Tiling[Op] | None:
    """The tiling of the op that makes `value`, if any box of it can be computed alone."""
    op = value.op
    if op is None or (tiling := tiling_of(op)) is None:
        return None
    return tiling if fuses(op) and is_effect_free(op) and tiling.can_fuse(value) else None


class TileBuilder:
    """Builds `Parts` at the rewriter's insertion point. Use a new one for each place."""

    def __init__(
        self, rw: Rewriter, fuses: Fuses = fuses_nothing, made: TilingResult | None = None
    ) -> None:
        self.rw = rw
        self.fuses = fuses
        self.made = made or TilingResult()
        self._fused: dict[tuple[object, ...], Op] = {}

    def part(self, value: Value, cuts: Cuts) -> Value:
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
        return self.destination(value, cuts, is_overwritten=False)

    def slice(self, value: Value, offsets: Shape, sizes: Shape) -> Value:
        self.made.slices.append(self.rw.insert(tensor.ExtractSlice.build(value, offsets, sizes)))
        return self.made.slices[-1].result

    def destination(self, init: Value, cuts: Cuts, is_overwritten: bool) -> Value:
        if is_overwritten or isinstance(init.owner, tensor.Empty):
            assert isinstance(init.type, TensorType)
            sizes = box_of(self.rw, init, cuts)[1]
            return self.rw.add(tensor.Empty.build(sizes, init.type.element, init.type.encoding))
        return self.slice(init, *box_of(self.rw, init, cuts)) if cuts else init

    def _fuse(self, producer: Tiling[Op], result: Value, cuts: Cuts) -> Value:
        tile = producer.tile_for_result(result, cuts)
        key = producer.op, *sorted(tile.items(), key=lambda entry: entry[0])
        if key not in self._fused:
            self._fused[key] = producer.generate_tile(self, tile)
            self.made.fused_ops.append(self._fused[key])
        return self._fused[key].results[result.index]


def _is_plain(slice: tensor.ExtractSlice) -> bool:
    return not slice.is_rank_reducing and all(constant_int(s) == 1 for s in slice.mixed_strides)
