"""Ops that take a part out of a vector, or put one in."""

from collections.abc import Sequence
from typing import Any, Self

from pyqopt import ir
from pyqopt.dialects.vector.common import (
    NONZERO_RANK,
    POISON_INDEX,
    Dim,
    vector_dims,
    vectors_where,
    verify_same_element,
)
from pyqopt.ir import (
    DYNAMIC,
    Attr,
    IndexType,
    Op,
    Operand,
    Operands,
    Result,
    Type,
    Value,
    VectorType,
    field,
    inferred,
)
from pyqopt.syntax import join_mixed, split_mixed
from pyqopt.syntax.codecs import INT, INTS, ArrayOf

_NUMBERS = ArrayOf(INT)
_FLAT = vectors_where("vector of any type values of ranks 1", lambda type: type.rank == 1)
_FLAT_SCALABLE = vectors_where(
    "scalable vector of any type values of ranks 1", lambda type: type.scalable == (True,)
)


def part_type(vector: VectorType, depth: int) -> Type:
    """The type of what a position with `depth` entries selects."""
    if depth >= vector.rank:
        return vector.element
    return VectorType(vector.shape[depth:], vector.element, vector.scalable[depth:])


class _PositionFields:
    """Each op declares these itself, since they follow its other operands."""

    dynamic_position: Any
    static_position: Any


class Positioned(Op, _PositionFields):
    """The base of `vector.extract` and `vector.insert`, which select a part of a vector."""

    @property
    def position(self) -> list[Value | int]:
        return join_mixed(self.dynamic_position, self.static_position)

    @position.setter
    def position(self, items: Sequence[Value | int]) -> None:
        self.dynamic_position, self.static_position = split_mixed(items)

    def _verify_position(self, whole: VectorType, part: Type) -> None:
        statics = self.static_position
        if statics.count(DYNAMIC) != len(self.dynamic_position):
            raise self.error("mismatch between dynamic and static positions")
        if len(statics) > whole.rank:
            raise self.error("expected position attribute of rank no greater than vector rank")
        for number, (index, size) in enumerate(zip(statics, whole.shape, strict=False), 1):
            if index not in (DYNAMIC, POISON_INDEX) and not 0 <= index < size:
                raise self.error(
                    f"expected position attribute #{number} to be a non-negative integer smaller "
                    "than the corresponding vector dimension or poison (-1)"
                )
        expected = part_type(whole, len(statics))
        if isinstance(part, VectorType) and not part.rank:
            raise self.error("expected a scalar instead of a 0-d vector")
        # A scalar may be written as a vector of one element.
        if part is not expected and not (
            expected is whole.element and part is VectorType((1,), expected)
        ):
            raise self.error(f"expected the position to select '{part}', but got '{expected}'")


class Extract(Positioned, name="vector.extract", traits=[ir.Pure]):
    """The element or the smaller vector at a position."""

    source: Operand[VectorType]
    dynamic_position: Operands[IndexType]
    static_position: Attr[Sequence[int]] = field(INTS)
    result: Result
    syntax = (
        "$source `` mixed($dynamic_position, $static_position) attr-dict "
        "`:` type($result) `from` type($source)"
    )

    @classmethod
    def build(cls, source: Value[Any], position: Sequence[Value | int]) -> Self:
        values, statics = split_mixed(position)
        return cls(source, values, statics, part_type(source.type, len(position)))

    def verify(self) -> None:
        self._verify_position(self.source.type, self.result.type)


class Insert(Positioned, name="vector.insert", traits=[ir.Pure]):
    """A vector with the element or the smaller vector at a position replaced."""

    value_to_store: Operand
    dest: Operand[VectorType]
    dynamic_position: Operands[IndexType]
    static_position: Attr[Sequence[int]] = field(INTS)
    result: Result[VectorType] = inferred(ir.like("dest"))
    syntax = (
        "$value_to_store `,` $dest mixed($dynamic_position, $static_position) attr-dict "
        "`:` type($value_to_store) `into` type($dest)"
    )

    @classmethod
    def build(cls, value: Value, dest: Value, position: Sequence[Value | int]) -> Self:
        values, statics = split_mixed(position)
        return cls(value, dest, values, statics)

    def verify(self) -> None:
        self._verify_position(self.dest.type, self.value_to_store.type)


def _verify_confined(
    op: Op, name: str, numbers: Sequence[int], least: int, ends: Sequence[int]
) -> None:
    for dim, (number, end) in enumerate(zip(numbers, ends, strict=False)):
        if not least <= number < end:
            raise op.error(f"expected {name} dimension {dim} to be confined to [{least}, {end})")


def _verify_unit_strides(op: Op, strides: Sequence[int]) -> None:
    if any(stride != 1 for stride in strides):
        raise op.error("expected strides to be confined to [1, 2)")


def _verify_whole_if_scalable(op: Op, index: int, size: int, dim: Dim) -> None:
    if dim[1] and size != dim[0]:
        raise op.error(
            f"expected size at idx={index} to match the corresponding base size from the input "
            f"vector ({size} vs {dim[0]})"
        )


class ExtractStridedSlice(Op, name="vector.extract_strided_slice", traits=[ir.Pure]):
    """A box of a vector. The lists cover the leading dimensions; the others are taken whole."""

    source: Operand[VectorType] = field(NONZERO_RANK)
    offsets: Attr[Sequence[int]] = field(_NUMBERS)
    sizes: Attr[Sequence[int]] = field(_NUMBERS)
    strides: Attr[Sequence[int]] = field(_NUMBERS)
    result: Result[VectorType] = field(NONZERO_RANK)
    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    @staticmethod
    def result_type(source: VectorType, sizes: Sequence[int]) -> VectorType:
        return VectorType([*sizes, *source.shape[len(sizes) :]], source.element, source.scalable)

    @classmethod
    def build(cls, source: Value[Any], offsets: Sequence[int], sizes: Sequence[int]) -> Self:
        return cls(source, offsets, sizes, [1] * len(sizes), cls.result_type(source.type, sizes))

    def verify(self) -> None:
        source, offsets, sizes = self.source.type, self.offsets, self.sizes
        if not len(offsets) == len(sizes) == len(self.strides):
            raise self.error("expected offsets, sizes and strides attributes of same size")
        if len(offsets) > source.rank:
            raise self.error("expected offsets attribute of rank no greater than vector rank")
        past = [size + 1 for size in source.shape]
        _verify_confined(self, "offsets", offsets, 0, source.shape)
        _verify_confined(self, "sizes", sizes, 1, past)
        _verify_unit_strides(self, self.strides)
        ends = [offset + size for offset, size in zip(offsets, sizes, strict=True)]
        _verify_confined(self, "sum(offsets, sizes)", ends, 1, past)
        if self.result.type is not (expected := self.result_type(source, sizes)):
            raise self.error(f"expected result type to be '{expected}'")
        for index, (size, dim) in enumerate(zip(sizes, vector_dims(source), strict=False)):
            _verify_whole_if_scalable(self, index, size, dim)


class InsertStridedSlice(Op, name="vector.insert_strided_slice", traits=[ir.Pure]):
    """A vector with a box replaced. The box lies along the last dimensions of `dest`."""

    value_to_store: Operand[VectorType] = field(NONZERO_RANK)
    dest: Operand[VectorType] = field(NONZERO_RANK)
    offsets: Attr[Sequence[int]] = field(_NUMBERS)
    strides: Attr[Sequence[int]] = field(_NUMBERS)
    result: Result[VectorType] = inferred(ir.like("dest"))
    syntax = "$value_to_store `,` $dest attr-dict `:` type($value_to_store) `into` type($dest)"

    @classmethod
    def build(cls, value: Value[Any], dest: Value, offsets: Sequence[int]) -> Self:
        return cls(value, dest, offsets, [1] * value.type.rank)

    @property
    def sizes(self) -> list[int]:
        """The size of the box along each dimension of `dest`."""
        part = self.value_to_store.type
        return [1] * (self.dest.type.rank - part.rank) + list(part.shape)

    def verify(self) -> None:
        verify_same_element(self, self.value_to_store, self.result, "operand #0 and result")
        part, whole = self.value_to_store.type, self.dest.type
        if len(self.offsets) != whole.rank:
            raise self.error("expected offsets of same size as destination vector rank")
        if len(self.strides) != part.rank:
            raise self.error("expected strides of same size as source vector rank")
        if part.rank > whole.rank:
            raise self.error("expected source rank to be no greater than destination rank")
        _verify_confined(self, "offsets", self.offsets, 0, whole.shape)
        _verify_unit_strides(self, self.strides)
        ends = [offset + size for offset, size in zip(self.offsets, self.sizes, strict=True)]
        past = [size + 1 for size in whole.shape]
        _verify_confined(self, "sum(offsets, source vector shape)", ends, 1, past)
        pairs = zip(vector_dims(part), vector_dims(whole)[-part.rank :], strict=True)
        for index, ((size, is_scalable), dim) in enumerate(pairs):
            if is_scalable != dim[1]:
                raise self.error(f"mismatching scalable flags (at source vector idx={index})")
            _verify_whole_if_scalable(self, index, size, dim)


class ScalableExtract(Op, name="vector.scalable.extract", traits=[ir.Pure]):
    """A run of a scalable vector. If the run is scalable too, `pos` is multiplied by vscale."""

    source: Operand[VectorType] = field(_FLAT_SCALABLE)
    pos: Attr[int] = field(INT)
    result: Result[VectorType] = field(_FLAT)
    syntax = "$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)"

    def verify(self) -> None:
        verify_same_element(self, self.source, self.result, "all of {source, result}")
        if self.pos % self.result.type.shape[0]:
            raise self.error("failed to verify that position is a multiple of the result length.")


class ScalableInsert(Op, name="vector.scalable.insert", traits=[ir.Pure]):
    """A scalable vector with a run replaced; `pos` is as in `vector.scalable.extract`."""

    value_to_store: Operand[VectorType] = field(_FLAT)
    dest: Operand[VectorType] = field(_FLAT_SCALABLE)
    pos: Attr[int] = field(INT)
    result: Result[VectorType] = inferred(ir.like("dest"))
    syntax = (
        "$value_to_store `,` $dest `[` $pos `]` attr-dict "
        "`:` type($value_to_store) `into` type($dest)"
    )

    def verify(self) -> None:
        verify_same_element(self, self.value_to_store, self.dest, "all of {valueToStore, dest}")
        if self.pos % self.value_to_store.type.shape[0]:
            raise self.error("failed to verify that position is a multiple of the source length.")
