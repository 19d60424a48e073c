"""Pack and unpack, which move data into and out of a tiled layout."""

from collections.abc import Sequence
from typing import Any, Self

from pyqopt import ir
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.ir import (
    DYNAMIC,
    Attr,
    Diagnostic,
    MemRefType,
    Operand,
    Operands,
    OptOperand,
    Result,
    TensorType,
    Value,
    field,
    inferred,
    like,
)
from pyqopt.syntax import join_mixed, split_mixed
from pyqopt.syntax.codecs import INTS

_TILING = (
    "(`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos "
    "`inner_tiles` `=` mixed($inner_tiles, $static_inner_tiles) "
    "`into` $dest attr-dict `:` type($source) `->` type($dest)"
)


def _are_distinct_dims(dims: Sequence[int], rank: int) -> bool:
    return len(set(dims)) == len(dims) and all(0 <= dim < rank for dim in dims)


class TiledLayout(DestinationStyle):
    """Relates an unpacked value to a packed one: its outer dimensions, then one for each tile."""

    source: Operand[Any]
    dest: Operand[Any]
    inner_dims_pos: Attr[tuple[int, ...]] = field(INTS)
    static_inner_tiles: Attr[tuple[int, ...]] = field(INTS)
    outer_dims_perm: Attr[tuple[int, ...]] = field(INTS, default=())

    @classmethod
    def build(
        cls,
        source: Value,
        dest: Value,
        inner_dims_pos: Sequence[int],
        tiles: Sequence[Value | int],
        outer_dims_perm: Sequence[int] = (),
        **rest: Any,
    ) -> Self:
        rest["inner_tiles"], static = split_mixed(tiles)
        return cls(source, dest, tuple(inner_dims_pos), static, tuple(outer_dims_perm), **rest)

    @property
    def init_indices(self) -> range:
        return range(1, 2)

    @property
    def packed(self) -> Value[ir.ShapedType]:
        raise NotImplementedError

    @property
    def unpacked(self) -> Value[ir.ShapedType]:
        raise NotImplementedError

    @property
    def dynamic_tiles(self) -> list[Value]:
        return self.operands[2 + sum(self.segments[2:3]) :]

    @property
    def mixed_tiles(self) -> list[Value | int]:
        return join_mixed(self.dynamic_tiles, self.static_inner_tiles)

    @property
    def outer_order(self) -> tuple[int, ...]:
        """For each outer dimension of the packed tensor, the unpacked one that it comes from."""
        return self.outer_dims_perm or tuple(range(self.unpacked.type.rank))

    def packed_shape(self, unpacked: Sequence[int], tiles: Sequence[int]) -> list[int]:
        outer = list(unpacked)
        for dim, tile in zip(self.inner_dims_pos, tiles, strict=True):
            outer[dim] = DYNAMIC if DYNAMIC in (outer[dim], tile) else -(-outer[dim] // tile)
        return [*(outer[dim] for dim in self.outer_order), *tiles]

    def verify(self) -> None:
        fault = self._layout_fault() or self._shape_fault()
        if fault:
            raise Diagnostic(self.loc, fault)

    def _layout_fault(self) -> str | None:
        tiles, rank = self.static_inner_tiles, self.unpacked.type.rank
        if tiles.count(DYNAMIC) != len(self.dynamic_tiles):
            return f"expected {tiles.count(DYNAMIC)} dynamic tile sizes"
        if 0 in tiles:
            return "invalid zero tile factor"
        if any(DYNAMIC < tile < 0 for tile in tiles):
            return "invalid negative tile factor"
        if not _are_distinct_dims(self.inner_dims_pos, rank):
            return "invalid inner_dims_pos vector"
        if not _are_distinct_dims(self.outer_dims_perm, rank):
            return "invalid outer_dims_perm vector"
        if len(self.outer_order) != rank:
            return "outer_dims_perm must be a permutation or empty"
        if len(tiles) > rank:
            return (
                "tiling factors must be less than or equal to the input rank for pack or output "
                "rank for unpack"
            )
        if len(tiles) != len(self.inner_dims_pos):
            return "tiling factors must equal the number of dimensions to tile"
        return None

    def _shape_fault(self) -> str | None:
        tiles, packed, unpacked = self.static_inner_tiles, self.packed.type, self.unpacked.type
        if packed.rank != unpacked.rank + len(tiles):
            return (
                "packed rank != (unpacked rank + num tiling factors), got "
                f"{packed.rank} != {unpacked.rank + len(tiles)}"
            )
        if packed.shape[unpacked.rank :] != tiles:
            return (
                "mismatch in inner tile sizes specified and shaped of tiled dimension in the "
                "packed type"
            )
        expected = TensorType(self.packed_shape(unpacked.shape, tiles), unpacked.element)
        if not ir.compatible_extents(expected.shape, packed.shape):
            return f"expected '{expected}' for the packed domain value, got '{packed}'"
        if packed.element is not unpacked.element:
            return "expected source and dest to have the same element type"
        return None


class Packing(TiledLayout):
    """The base of `linalg.pack` on tensors and on buffers."""

    padding_value: OptOperand = field(default=None)
    inner_tiles: Operands[ir.IndexType] = field(default=())
    syntax = (
        f"$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)? {_TILING}"
    )
    result_name = "pack"

    @property
    def packed(self) -> Value[ir.ShapedType]:
        return self.dest

    @property
    def unpacked(self) -> Value[ir.ShapedType]:
        return self.source

    def verify(self) -> None:
        super().verify()
        source, padding = self.source.type, self.padding_value
        if padding is not None:
            if padding.type is not source.element:
                raise self.error(
                    f"expected padding_value has '{source.element}' but got: '{padding.type}'"
                )
            return
        for dim, tile in zip(self.inner_dims_pos, self.static_inner_tiles, strict=True):
            count = self.dest.type.shape[self.outer_order.index(dim)]
            divisor = count if tile == DYNAMIC else tile
            if source.shape[dim] != DYNAMIC and divisor > 0 and source.shape[dim] % divisor:
                raise self.error(
                    "invalid tile factor or output size provided. Only full tiles are supported "
                    "when padding_value is not set"
                )


class UnPacking(TiledLayout):
    """The base of `linalg.unpack` on tensors and on buffers."""

    inner_tiles: Operands[ir.IndexType] = field(default=())
    syntax = f"$source {_TILING}"
    result_name = "unpack"

    @property
    def packed(self) -> Value[ir.ShapedType]:
        return self.source

    @property
    def unpacked(self) -> Value[ir.ShapedType]:
        return self.dest


class Relayout(TiledLayout, traits=[ir.Pure]):
    """A pack or unpack on tensors."""

    source: Operand[TensorType]
    dest: Operand[TensorType]
    result: Result[TensorType] = inferred(like("dest"))

    def on_buffers(self, source: Value, dest: Value) -> "BufferRelayout":
        """The same op, detached, on these memrefs."""
        op_class = BufferPack if isinstance(self, Packing) else BufferUnPack
        operands = [source, dest, *self.operands[2:]]
        op = op_class.create(operands, [], dict(self.properties), (), (), self.segments)
        return op.with_attributes(self.attributes)


class Pack(Relayout, Packing, name="linalg.pack"):
    """Cuts dimensions into tiles, which become the innermost dimensions."""


class UnPack(Relayout, UnPacking, name="linalg.unpack"):
    """Undoes a pack, and drops its padding."""


class BufferRelayout(TiledLayout):
    """A pack or unpack on memrefs, as versions after MLIR 22 have it. It writes all of `dest`."""

    source: Operand[MemRefType]
    dest: Operand[MemRefType]


class BufferPack(BufferRelayout, Packing):
    name, dialect = Pack.name, Pack.dialect


class BufferUnPack(BufferRelayout, UnPacking):
    name, dialect = UnPack.name, UnPack.dialect
