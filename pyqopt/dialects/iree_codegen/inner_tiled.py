"""A contraction whose innermost dimensions go to one instruction."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.dialects.linalg.generic import ITERATORS
from pyqopt.ir import (
    DYNAMIC,
    AffineMap,
    Attr,
    Attribute,
    Operands,
    Results,
    TensorType,
    VectorType,
    field,
    inferred,
    like,
)
from pyqopt.syntax.codecs import INTS, ArrayOf


class InnerTiled(DestinationStyle, name="iree_codegen.inner_tiled", traits=[ir.Pure]):
    """Loops over its operands' outer dimensions, and applies `kind` to the tiles within.

    `semantics` says whether a tile is the whole of the instruction's or one lane's share, and
    `permutations` how each operand's tile is transposed from the instruction's order.
    """

    inputs: Operands[TensorType | VectorType]
    inits: Operands[TensorType | VectorType]
    outputs: Results = inferred(like("inits"))
    indexing_maps: Attr[tuple[AffineMap, ...]] = field(ArrayOf(AffineMap))
    iterators: Attr[tuple[str, ...]] = field(ITERATORS, key="iterator_types")
    kind: Attr[Attribute]
    semantics: Attr[Attribute]
    permutations: Attr[tuple[tuple[int, ...], ...] | None] = field(ArrayOf(INTS), default=None)
    syntax = """
        `ins` `(` $inputs `)` `outs` `(` $inits `)` prop-dict attr-dict
        `:` type($inputs) `into` type($inits)
    """

    @property
    def init_indices(self) -> range:
        return range(len(self.inputs), len(self.operands))

    def tile_shape(self, index: int) -> Sequence[int]:
        """The inner dimensions of one operand."""
        return [*self.inputs, *self.inits][index].type.shape[
            len(self.indexing_maps[index].results) :
        ]

    def verify(self) -> None:
        if len(self.indexing_maps) != len(self.operands):
            raise self.error("expected an indexing map for each operand")
        extents: dict[ir.AffineExpr, int] = {}
        for index, operand in enumerate([*self.inputs, *self.inits]):
            map = self.indexing_maps[index]
            if map.num_dims != len(self.iterators) or not map.is_projected_permutation:
                raise self.error(
                    f"expected indexing map {index} to be a projected permutation of "
                    f"{len(self.iterators)} dimensions"
                )
            if len(map.results) > operand.type.rank:
                raise self.error(f"indexing map {index} has more results than its operand's rank")
            if DYNAMIC in self.tile_shape(index):
                raise self.error(f"unexpected dynamic inner dim for operand {index}")
            for loop, size in zip(map.results, operand.type.shape, strict=False):
                if size != DYNAMIC and extents.setdefault(loop, size) != size:
                    raise self.error("shape does not match iteration bounds")
        if self.permutations is not None:
            ranks = [len(self.tile_shape(index)) for index in range(len(self.operands))]
            if [sorted(each) for each in self.permutations] != [[*range(rank)] for rank in ranks]:
                raise self.error("expected a permutation of the inner dimensions of each operand")
