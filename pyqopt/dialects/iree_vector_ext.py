"""The part of IREE's iree_vector_ext dialect that kernels use: vectors spread over threads."""

from collections.abc import Sequence
from math import prod

from pyqopt import ir
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.dialects.regions import verify_signature
from pyqopt.dialects.vector.common import Dim, vector_dims
from pyqopt.dialects.vector.masks import Maskable
from pyqopt.ir import (
    AffineMap,
    Attr,
    Attribute,
    Body,
    IndexType,
    MemRefType,
    Op,
    Operand,
    Operands,
    OptOperand,
    OptResult,
    Result,
    TensorType,
    Value,
    VectorType,
    field,
    inferred,
    like,
)
from pyqopt.syntax import AttrDef
from pyqopt.syntax.codecs import INT, ArrayOf


class NestedLayout(AttrDef, name="iree_vector_ext.nested_layout"):
    """Cuts each dimension into five nested tiles, two of which go to subgroups and threads."""

    subgroup_tile: tuple[int, ...]
    batch_tile: tuple[int, ...]
    outer_tile: tuple[int, ...]
    thread_tile: tuple[int, ...]
    element_tile: tuple[int, ...]
    subgroup_strides: tuple[int, ...]
    thread_strides: tuple[int, ...]
    syntax = "`<` struct(params) `>`"
    has_other_forms = True

    @property
    def shape(self) -> tuple[int, ...]:
        """That of the whole vector."""
        return tuple(map(prod, zip(*self.fields[:5], strict=True)))

    def verify(self) -> None:
        if len(set(map(len, self.fields))) != 1:
            raise ValueError("all fields must have the same rank as the layout")


class ToLayout(Op, name="iree_vector_ext.to_layout", traits=[ir.Pure]):
    """Its operand, to be spread over threads as `layout` says."""

    source: Operand[ir.ShapedType]
    layout: Attr[Attribute]
    shared_memory_conversion: Attr[Attribute | None] = field(default=None)
    mma_kind: Attr[Attribute | None] = field(default=None)
    result: Result = inferred(like("source"))
    syntax = "$source `to` `layout` `(` $layout `)` prop-dict attr-dict `:` type($source)"

    def verify(self) -> None:
        layout, rank = self.layout, self.source.type.rank
        if isinstance(layout, NestedLayout) and len(layout.shape) != rank:
            raise self.error(f"has a layout of rank {len(layout.shape)} for a value of rank {rank}")


class _Redistribution(Op, traits=[ir.Pure]):
    source: Operand[VectorType]
    result: Result[VectorType]
    syntax = "$source attr-dict `:` type($source) `->` type($result)"

    def verify(self) -> None:
        if self.source.type.element is not self.result.type.element:
            raise self.error("requires the same element type for all operands and results")


class ToSimd(_Redistribution, name="iree_vector_ext.to_simd"):
    """The whole vector of which its operand is this thread's share."""


class ToSimt(_Redistribution, name="iree_vector_ext.to_simt"):
    """This thread's share of a vector."""


_POSITIONS = "$base `[` $offsets `]` (` ` `[` $index_vectors^ `:` type($index_vectors) `]`)?"


def _verify_transfer(op: "TransferGather | TransferScatter", vector: Value[VectorType]) -> None:
    base, maps = op.base.type, op.indexing_maps
    if len(op.offsets) != base.rank:
        raise op.error(f"requires {base.rank} offsets")
    if vector.type.element is not base.element:
        raise op.error("expected the vector and the base to have the same element type")
    indexed = [op.base, *op.index_vectors, *([op.mask] if op.mask else [])]
    if len(maps) != len(indexed):
        raise op.error(f"expected {len(indexed)} indexing maps, but got {len(maps)}")
    for index, (map, value) in enumerate(zip(maps, indexed, strict=True)):
        expected = vector.type.rank, len(op.index_vectors), getattr(value.type, "rank", 0)
        if (map.num_dims, map.num_symbols, len(map.results)) != expected:
            raise op.error(
                "expected indexing map {} to have {} dimensions, {} symbols and {} results".format(
                    index, *expected
                )
            )


class TransferGather(Maskable, name="iree_vector_ext.transfer_gather"):
    """Reads a vector. The first map gives each position in `base`, from `offsets` on.

    Its symbols are elements of the index vectors. Those and the mask have the other maps.
    """

    base: Operand[TensorType | MemRefType]
    offsets: Operands[IndexType]
    index_vectors: Operands[VectorType | IndexType]
    padding: Operand = field(type=ir.element_of("base"))
    mask: OptOperand[VectorType]
    vector: Result[VectorType]
    indexing_maps: Attr[tuple[AffineMap, ...]] = field(ArrayOf(AffineMap))
    supports_passthru = True
    syntax = f"""
        {_POSITIONS} `,` $padding (`,` $mask^)? prop-dict attr-dict
        `:` type($base) `,` type($vector) (`,` type($mask)^)?
    """

    @property
    def mask_dims(self) -> list[Dim]:
        return vector_dims(self.vector.type)

    def verify(self) -> None:
        _verify_transfer(self, self.vector)


class TransferScatter(Maskable, DestinationStyle, name="iree_vector_ext.transfer_scatter"):
    """Writes a vector to the positions that `transfer_gather` would read."""

    base: Operand[TensorType | MemRefType]
    vector: Operand[VectorType]
    offsets: Operands[IndexType]
    index_vectors: Operands[VectorType | IndexType]
    mask: OptOperand[VectorType]
    result: OptResult[TensorType]
    indexing_maps: Attr[tuple[AffineMap, ...]] = field(ArrayOf(AffineMap))
    syntax = f"""
        $vector `into` {_POSITIONS} (`,` $mask^)? prop-dict attr-dict
        `:` type($vector) `,` type($base) (`,` type($mask)^)? (`->` type($result)^)?
    """

    @property
    def init_indices(self) -> range:
        return range(1)

    @property
    def mask_dims(self) -> list[Dim]:
        return vector_dims(self.vector.type)

    def verify(self) -> None:
        _verify_transfer(self, self.vector)
        if self.result_types != [self.base.type] * self.is_on_tensors:
            raise self.error("expected a result of the type of its base, if that is a tensor")


class Yield(Op, name="iree_vector_ext.yield", traits=[ir.Pure, ir.Terminator, ir.ReturnLike]):
    """Ends the body of an `arg_compare`."""

    values: Operands
    syntax = "attr-dict ($values^ `:` type($values))?"


class ArgCompare(
    Op,
    name="iree_vector_ext.arg_compare",
    traits=[ir.RecursiveEffects, ir.ImplicitTerminator(Yield.name)],
):
    """`iree_linalg_ext.arg_compare` on vectors."""

    values: Operand[VectorType]
    indices: OptOperand[VectorType]
    best_values: Operand[VectorType]
    best_indices: Operand[VectorType]
    index_base: OptOperand[IndexType]
    dimension: Attr[int] = field(INT)
    body: Body
    result_value: Result[VectorType] = inferred(like("best_values"))
    result_index: Result[VectorType] = inferred(like("best_indices"))
    syntax = """
        attr-dict `dimension` `(` $dimension `)`
        `ins` `(` $values (`,` $indices^)? `:` type($values) (`,` type($indices)^)? `)`
        `inits` `(` $best_values `,` $best_indices
        `:` type($best_values) `,` type($best_indices) `)`
        (`index_base` `(` $index_base^ `:` type($index_base) `)`)? $body `->` type(results)
    """

    def result_names(self) -> Sequence[str]:
        return "result_value", "result_index"

    def verify(self) -> None:
        type = self.values.type
        if not 0 <= self.dimension < type.rank:
            raise self.error(f"dimension must be within [0, {type.rank})")
        reduced = type.shape[: self.dimension] + type.shape[self.dimension + 1 :]
        if {self.best_values.type.shape, self.best_indices.type.shape} != {reduced}:
            raise self.error("expected its inits to have the input's shape without the dimension")
        verify_signature(self, [type.element] * 2, [ir.I1])
