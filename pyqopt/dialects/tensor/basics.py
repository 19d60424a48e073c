"""Ops that make empty tensors, cast and join tensors, and read their shapes."""

from collections.abc import Sequence
from typing import Self

from pyqopt import ir
from pyqopt.dialects.slices import Mixed
from pyqopt.dialects.tensor import constraints as kinds
from pyqopt.dialects.tensor.constraints import ANY_TENSOR, RANKED
from pyqopt.ir import (
    DYNAMIC,
    INDEX,
    AnyTensorType,
    Attr,
    Attribute,
    Diagnostic,
    IndexType,
    Op,
    Operand,
    Operands,
    Pure,
    Result,
    TensorType,
    Type,
    field,
    inferred,
)
from pyqopt.syntax import split_mixed
from pyqopt.syntax.codecs import INT


def _cast_error(op: Op) -> Diagnostic:
    return op.error(
        f"operand type '{op.operands[0].type}' and result type '{op.results[0].type}' are cast "
        "incompatible"
    )


class Bitcast(Op, name="tensor.bitcast", traits=[Pure]):
    """The same bits, as elements of another type of the same width."""

    source: Operand[AnyTensorType] = field(kinds.OF_NUMBERS)
    dest: Result[AnyTensorType] = field(kinds.OF_NUMBERS)
    syntax = "$source attr-dict `:` type($source) `to` type($dest)"

    def verify(self) -> None:
        source, dest = self.source.type, self.dest.type
        same_width = ir.bit_width(source.element) == ir.bit_width(dest.element)
        if not same_width or not ir.compatible_shapes(source, dest):
            raise _cast_error(self)


class Cast(Op, name="tensor.cast", traits=[Pure, ir.VerifiedBySignature]):
    """The same tensor under a more or less static type."""

    source: Operand[AnyTensorType] = field(ANY_TENSOR)
    dest: Result[AnyTensorType] = field(ANY_TENSOR)
    syntax = "$source attr-dict `:` type($source) `to` type($dest)"
    result_name = "cast"

    @property
    def result(self) -> ir.Value[AnyTensorType]:
        return self.dest

    @property
    def only_erases(self) -> bool:
        """Whether it adds nothing to what is known, so that a user could take its source."""
        return kinds.loses_nothing(self.dest.type, self.source.type)

    @property
    def only_refines(self) -> bool:
        """Whether it hides nothing that is known, so that its producer could give its type."""
        return kinds.loses_nothing(self.source.type, self.dest.type)

    def verify(self) -> None:
        source, dest = self.source.type, self.dest.type
        if source.element is not dest.element or not ir.compatible_shapes(source, dest):
            raise _cast_error(self)


class Concat(Op, name="tensor.concat", traits=[Pure]):
    """Joins tensors along one dimension."""

    dim: Attr[int] = field(INT)
    inputs: Operands[TensorType] = field(RANKED)
    result: Result[TensorType] = field(RANKED)
    syntax = "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)"
    result_name = "concat"

    @staticmethod
    def infer_shape(dim: int, types: Sequence[TensorType]) -> list[int]:
        shape = [max(sizes) for sizes in zip(*(type.shape for type in types), strict=True)]
        joined = [type.shape[dim] for type in types]
        shape[dim] = DYNAMIC if DYNAMIC in joined else sum(joined)
        return shape

    def verify(self) -> None:
        types, result = [each.type for each in self.inputs], self.result.type
        if not types:
            raise self.error("requires at least one input")
        if any(type.rank != result.rank for type in types):
            raise self.error("rank of concatenated inputs must match result rank")
        if any(type.element is not result.element for type in types):
            raise self.error("inputs and result element type must match")
        if not 0 <= self.dim < result.rank:
            raise self.error("concatenation dim must be less than the tensor rank")
        for dim in range(result.rank):
            if dim != self.dim and len({type.shape[dim] for type in types} - {DYNAMIC}) > 1:
                raise self.error(
                    f"static concatenation size mismatch along non-concatenated dimension {dim}"
                )
        shape = self.infer_shape(self.dim, types)
        if not ir.compatible_extents(shape, result.shape):
            raise self.error(
                f"result type '{result}'does not match inferred shape "
                f"'{TensorType(shape, result.element)}' static sizes"
            )


class Dim(Op, name="tensor.dim", traits=[Pure]):
    """The size of one dimension."""

    source: Operand[AnyTensorType] = field(kinds.WITH_DIMS)
    index: Operand[IndexType]
    result: Result[IndexType] = inferred(INDEX)
    syntax = "attr-dict $source `,` $index `:` type($source)"
    result_name = "dim"


class Rank(Op, name="tensor.rank", traits=[Pure]):
    """The number of dimensions."""

    tensor: Operand[AnyTensorType] = field(ANY_TENSOR)
    result: Result[IndexType] = inferred(INDEX)
    syntax = "$tensor attr-dict `:` type($tensor)"
    result_name = "rank"


class Empty(Op, name="tensor.empty", traits=[Pure, ir.VerifiedBySignature]):
    """A tensor of a given shape, with unspecified contents."""

    dynamic_sizes: Operands[IndexType]
    result: Result[TensorType] = field(RANKED)
    syntax = "`(` $dynamic_sizes `)` attr-dict `:` type($result)"

    @classmethod
    def build(cls, sizes: Mixed, element: Type, encoding: Attribute | None = None) -> Self:
        values, shape = split_mixed(sizes)
        return cls(values, TensorType(shape, element, encoding))

    def verify(self) -> None:
        kinds.verify_dynamic_sizes(self, self.result.type, len(self.operands))
