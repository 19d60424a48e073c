"""What tiling asks of an op, as MLIR's `TilingInterface` does, and what it gives back."""

from collections.abc import Mapping, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from pyqopt.dialects import tensor
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.ir import Interface, Op, ShapedType, Value
from pyqopt.rewrite.rewriter import Rewriter
from pyqopt.rewrite.shapes import Shape, dim

Kind = TypeVar("Kind", bound=Op, covariant=True)
Destination = TypeVar("Destination", bound=DestinationStyle)


class Cut(NamedTuple):
    """A run of a loop's iterations, or of a dimension's elements."""

    offset: Value | int
    size: Value | int


Cuts = dict[int, Cut]
"""The cut of each loop or dimension, by its position. One that has no entry is taken whole."""


def box_of(rw: Rewriter, whole: Value, cuts: Cuts) -> tuple[Shape, Shape]:
    """The offsets and sizes of a slice."""
    assert isinstance(whole.type, ShapedType)
    runs = [cuts.get(index) or Cut(0, dim(rw, whole, index)) for index in range(whole.type.rank)]
    return [run.offset for run in runs], [run.size for run in runs]


class TilingResult:
    """What tiling has made. Each list is in the order of making, so outer loops come first."""

    def __init__(self) -> None:
        self.tiled_ops: list[Op] = []
        """The copies of the op that each compute a tile; peeling makes several."""
        self.fused_ops: list[Op] = []
        """The ops that compute tiles of its producers."""
        self.loops: list[Op] = []
        self.slices: list[tensor.ExtractSlice] = []
        """The slices of operands. Their sources are what could be fused next."""
        self.replacements: dict[Value, Value] = {}
        """What stands for each of the op's results, and for fused results that later ops use."""


class Parts(Protocol):
    """Gives an op the slices (boxes) of its operands, at the insertion point of `rw`."""

    rw: Rewriter

    def part(self, value: Value, cuts: Cuts) -> Value:
        """A box that is not empty. Its producer may be computed in its place."""

    def slice(self, value: Value, offsets: Shape, sizes: Shape) -> Value:
        """A plain slice, which may be empty."""

    def destination(self, init: Value, cuts: Cuts, is_overwritten: bool) -> Value:
        """A tensor for a fused op to write in."""


class Tiling(Generic[Kind]):
    """An op that can compute a slice of a result on its own, and so can be fused."""

    def __init__(self, op: Kind) -> None:
        self.op = op

    def can_fuse(self, result: Value) -> bool:
        """Whether `generate_tile` can give any box of this result."""
        raise NotImplementedError

    def tile_for_result(self, result: Value, cuts: Cuts) -> Cuts:
        """The tile that computes a box of a result: `getIterationDomainTileFromResultTile`."""
        return cuts

    def generate_tile(self, parts: Parts, tile: Cuts) -> Op:
        """Insert an op whose results are this tile's: `generateResultTileValue`."""
        raise NotImplementedError


class LoopTiling(Tiling[Destination]):
    """An op that is a nest of loops and writes into inits, so that it can be tiled too."""

    @property
    def static_ranges(self) -> Sequence[int]:
        """Each loop's trip count, or DYNAMIC."""
        raise NotImplementedError

    def loop_range(self, rw: Rewriter, loop: int) -> Value | int:
        """A loop's trip count: `getIterationDomain`."""
        raise NotImplementedError

    def can_tile(self, loop: int) -> bool:
        """Whether runs of the loop's iterations can be computed one after another."""
        raise NotImplementedError

    def is_independent(self, loop: int) -> bool:
        """Whether they can also be computed in any order, each in its own part of every result."""
        raise NotImplementedError

    def dimension_loops(self, index: int) -> Sequence[int] | None:
        """The loop over each dimension of an operand; None unless each has one of its own."""
        raise NotImplementedError

    def moving_loops(self, index: int) -> set[int]:
        """The loops that decide which part of an operand is touched."""
        loops = self.dimension_loops(index)
        return set(range(len(self.static_ranges)) if loops is None else loops)

    def operand_cuts(self, rw: Rewriter, index: int, tile: Cuts) -> Cuts:
        """The box of an operand that a tile touches; for an init, `getResultTilePosition`."""
        loops = self.dimension_loops(index)
        assert loops is not None, "an op with other subscripts overrides this"
        return {position: tile[loop] for position, loop in enumerate(loops) if loop in tile}

    def overwrites(self, index: int) -> bool:
        """Whether the old contents of an init never reach a result."""
        return False

    def build_tile(self, rw: Rewriter, tile: Cuts, operands: Sequence[Value]) -> Op:
        """Insert the op on the boxes of its operands: `getTiledImplementation`."""
        copy = self.op.clone()
        copy.set_operands(operands)
        for result in copy.results:
            result.set_type(copy.tied_init(result).value.type)
        return rw.insert(copy)

    def result_loops(self, result: Value) -> Sequence[int] | None:
        return self.dimension_loops(self.op.tied_init(result).index)

    def can_fuse(self, result: Value) -> bool:
        loops = self.result_loops(result)
        return loops is not None and all(map(self.is_independent, loops))

    def tile_for_result(self, result: Value, cuts: Cuts) -> Cuts:
        loops = self.result_loops(result) or ()
        return {loops[position]: cut for position, cut in cuts.items()}

    def generate_tile(self, parts: Parts, tile: Cuts) -> Op:
        inputs, inits = self.input_parts(parts, tile), []
        for init in self.op.init_uses:
            cuts = self.operand_cuts(parts.rw, init.index, tile)
            inits.append(parts.destination(init.value, cuts, self.overwrites(init.index)))
        return self.build_tile(parts.rw, tile, self.in_order(inputs, inits))

    @property
    def inputs(self) -> dict[int, Value]:
        inits = self.op.init_indices
        return {index: each for index, each in enumerate(self.op.operands) if index not in inits}

    def input_parts(self, parts: Parts, tile: Cuts) -> dict[int, Value]:
        return {
            index: parts.part(value, self.operand_cuts(parts.rw, index, tile))
            for index, value in self.inputs.items()
        }

    def in_order(self, inputs: Mapping[int, Value], inits: Sequence[Value]) -> list[Value]:
        """Inputs and inits as one list of operands."""
        by_index = {**inputs, **dict(zip(self.op.init_indices, inits, strict=True))}
        return [by_index[index] for index in sorted(by_index)]


tilable = Interface[type[Tiling[Op]]]("tiling")
"""The tiling of each op class: MLIR's `TilingInterface`."""


def tiling_of(op: Op) -> Tiling[Op] | None:
    entry = tilable.get(op)
    return None if entry is None else entry(op)
