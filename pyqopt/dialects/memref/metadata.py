"""Ops that query or assert facts about a buffer without touching its elements."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from pyqopt import ir
from pyqopt.dialects.interfaces import CapturesBuffers, ViewLike
from pyqopt.dialects.memref.common import ANY_RANK, RANKED, STRIDED, is_power_of_two
from pyqopt.ir import (
    INDEX,
    AnyMemRefType,
    Attr,
    Attribute,
    IndexType,
    MemRefType,
    Op,
    Operand,
    Operands,
    Result,
    Results,
    Type,
    Value,
    field,
    inferred,
)
from pyqopt.syntax import Parser, declared_format
from pyqopt.syntax.codecs import IntWhere

_HAS_DIMENSIONS = ir.Constraint(
    "unranked.memref of any type values or non-0-ranked.memref of any type values",
    lambda type: not isinstance(type, MemRefType) or type.shape,
)


class Dim(Op, name="memref.dim", traits=[ir.Pure]):
    """The size of one dimension."""

    source: Operand[AnyMemRefType] = field(_HAS_DIMENSIONS)
    index: Operand[IndexType]
    result: Result[IndexType] = inferred(INDEX)
    syntax = "attr-dict $source `,` $index `:` type($source)"
    result_name = "dim"


class Rank(Op, name="memref.rank", traits=[ir.Pure]):
    """The number of dimensions."""

    memref: Operand[AnyMemRefType] = field(ANY_RANK)
    result: Result[IndexType] = inferred(INDEX)
    syntax = "$memref attr-dict `:` type($memref)"


class ExtractAlignedPointerAsIndex(
    Op, name="memref.extract_aligned_pointer_as_index", traits=[ir.Pure, CapturesBuffers]
):
    """The address of the underlying buffer, before the offset is added."""

    source: Operand[AnyMemRefType] = field(ANY_RANK)
    aligned_pointer: Result[IndexType] = inferred(INDEX)
    syntax = "$source `:` type($source) `->` type($aligned_pointer) attr-dict"
    result_name = "intptr"


def _metadata_types(source: MemRefType) -> list[Type]:
    return [MemRefType((), source.element, None, source.space), *[INDEX] * (1 + 2 * source.rank)]


class ExtractStridedMetadata(ViewLike, name="memref.extract_strided_metadata", traits=[ir.Pure]):
    """The underlying buffer, the offset, the sizes and the strides."""

    source: Operand[MemRefType] = field(STRIDED)
    outputs: Results
    syntax = "$source `:` type($source) `->` type($outputs) attr-dict"

    @classmethod
    def build(cls, source: Value) -> Self:
        assert isinstance(source.type, MemRefType)
        return cls(source, _metadata_types(source.type))

    @property
    def base_buffer(self) -> Value:
        return self.results[0]

    @property
    def offset(self) -> Value:
        return self.results[1]

    @property
    def sizes(self) -> list[Value]:
        return self.results[2 : 1 + len(self.results) // 2]

    @property
    def strides(self) -> list[Value]:
        return self.results[1 + len(self.results) // 2 :]

    def result_names(self) -> Sequence[str]:
        rest = [""] * (len(self.sizes) - 1)
        groups = ["sizes", *rest, "strides", *rest] if self.sizes else []
        return ["base_buffer", "offset", *groups][: len(self.results)]

    def verify(self) -> None:
        expected = _metadata_types(self.source.type)
        if expected != self.result_types:
            wanted, found = (
                ", ".join(f"'{t}'" for t in ts) for ts in (expected, self.result_types)
            )
            raise self.error(
                f"inferred type(s) {wanted} are incompatible with return type(s) of "
                f"operation {found}"
            )


class _AlignmentAssumption(Op):
    memref: Operand[MemRefType] = field(RANKED)
    alignment: Attr[int] = field(IntWhere(ir.I32, "value is positive", lambda value: value > 0))
    syntax = "$memref `,` $alignment attr-dict `:` type($memref)"

    def verify(self) -> None:
        if not is_power_of_two(self.alignment):
            raise self.error("alignment must be power of 2")


class AssumeAlignmentInPlace(_AlignmentAssumption):
    """`memref.assume_alignment` as it was before MLIR 21, with no result."""

    name, dialect = "memref.assume_alignment", "memref"


class AssumeAlignment(
    _AlignmentAssumption, ViewLike, name="memref.assume_alignment", traits=[ir.Pure]
):
    """The same buffer, whose address is promised to be a multiple of `alignment`.

    Written without a result, as older versions of MLIR do, it stays that way.
    """

    result: Result[MemRefType] = inferred(ir.like("memref"))
    result_name = "assume_align"

    @classmethod
    def create(
        cls,
        operands: Iterable[Value] = (),
        result_types: Iterable[Type] = (),
        properties: Mapping[str, Attribute] | None = None,
        *rest: Any,
        **named: Any,
    ) -> Any:
        types = list(result_types)
        create = super().create if types else AssumeAlignmentInPlace.create
        return create(operands, types, properties, *rest, **named)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        has_result = p.peek(-2) == "="
        op: Op = declared_format(cls if has_result else AssumeAlignmentInPlace).parse(p)
        return op


class DistinctObjects(Op, name="memref.distinct_objects", traits=[ir.Pure]):
    """The same buffers, which are promised not to overlap; each result aliases its operand."""

    values: Operands[MemRefType] = field(RANKED)
    outputs: Results[MemRefType] = inferred(ir.like("values"))
    syntax = "$values attr-dict `:` type($values)"

    def verify(self) -> None:
        if not self.operands:
            raise self.error("expected at least one operand")
