"""Loads and stores that touch only the lanes that a mask sets."""

from collections.abc import Sequence
from typing import Any

from pyqopt import ir
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.dialects.memref.common import ALIGNMENT, RANKED
from pyqopt.dialects.vector.common import (
    FIXED_MASK,
    MASK,
    NONZERO_RANK,
    Dim,
    vector_dims,
    vectors_where,
)
from pyqopt.dialects.vector.masks import Maskable
from pyqopt.ir import (
    Attr,
    IndexType,
    MemRefType,
    Op,
    Operand,
    Operands,
    OptResult,
    Result,
    ShapedType,
    TensorType,
    Value,
    VectorType,
    field,
)

_BUFFER_OR_TENSOR = ir.Constraint(
    "Tensor or MemRef of any type values", lambda type: isinstance(type, MemRefType | TensorType)
)
_INTEGERS = vectors_where(
    "vector of integer or index values",
    lambda type: type.rank and isinstance(type.element, ir.IntegerType | IndexType),
)


def _verify_access(
    op: Op, base: ShapedType, starts: Sequence[Value], vector: VectorType, **like: Value[Any]
) -> None:
    """`like` names the operands that must have the shape of `vector`."""
    is_load = vector in op.result_types
    role = "result" if is_load else "valueToStore"
    if base.element is not vector.element:
        raise op.error(f"base and {role} element type should match")
    if len(starts) != base.rank:
        raise op.error(f"requires {base.rank} indices")
    for name, operand in like.items():
        if operand.type.shape != vector.shape:
            raise op.error(f"expected {role} shape to match {name} shape")
    if is_load and op.operands[-1].type is not vector:
        raise op.error("expected pass_thru of same type as result type")


class MaskedRead(Op):
    """The base of `vector.maskedload` and `expandload`. Lanes that are not set get `pass_thru`."""

    base: Operand[MemRefType] = field(RANKED)
    indices: Operands[IndexType]
    mask: Operand[VectorType] = field(MASK)
    pass_thru: Operand[VectorType] = field(NONZERO_RANK)
    result: Result[VectorType] = field(NONZERO_RANK)
    alignment: Attr[int | None] = field(ALIGNMENT, default=None)
    syntax = (
        "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict "
        "`:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)"
    )

    def verify(self) -> None:
        _verify_access(self, self.base.type, self.indices, self.result.type, mask=self.mask)


class MaskedWrite(Op):
    """The base of `vector.maskedstore` and `compressstore`."""

    base: Operand[MemRefType] = field(RANKED)
    indices: Operands[IndexType]
    mask: Operand[VectorType] = field(MASK)
    value_to_store: Operand[VectorType] = field(NONZERO_RANK)
    alignment: Attr[int | None] = field(ALIGNMENT, default=None)
    syntax = (
        "$base `[` $indices `]` `,` $mask `,` $value_to_store attr-dict "
        "`:` type($base) `,` type($mask) `,` type($value_to_store)"
    )

    def verify(self) -> None:
        _verify_access(self, self.base.type, self.indices, self.value_to_store.type, mask=self.mask)


class MaskedLoad(MaskedRead, name="vector.maskedload"):
    """Reads the lanes that are set, each from its own place."""


class MaskedStore(MaskedWrite, name="vector.maskedstore"):
    """Writes the lanes that are set, each to its own place."""


class ExpandLoad(MaskedRead, name="vector.expandload"):
    """Reads consecutive elements into the lanes that are set."""

    mask: Operand[VectorType] = field(FIXED_MASK)


class CompressStore(MaskedWrite, name="vector.compressstore"):
    """Writes the lanes that are set to consecutive elements."""

    mask: Operand[VectorType] = field(FIXED_MASK)


class Gather(Maskable, name="vector.gather"):
    """Each lane that is set reads the element that lies its index past the one at `offsets`."""

    base: Operand[ShapedType] = field(_BUFFER_OR_TENSOR)
    offsets: Operands[IndexType]
    indices: Operand[VectorType] = field(_INTEGERS)
    mask: Operand[VectorType] = field(MASK)
    pass_thru: Operand[VectorType] = field(NONZERO_RANK)
    result: Result[VectorType] = field(NONZERO_RANK)
    alignment: Attr[int | None] = field(ALIGNMENT, default=None)
    syntax = (
        "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $pass_thru attr-dict "
        "`:` type($base) `,` type($indices) `,` type($mask) `,` type($pass_thru) "
        "`into` type($result)"
    )

    @property
    def mask_dims(self) -> list[Dim]:
        return vector_dims(self.indices.type)

    def verify(self) -> None:
        base, vector = self.base.type, self.result.type
        _verify_access(self, base, self.offsets, vector, indices=self.indices, mask=self.mask)


class Scatter(DestinationStyle, name="vector.scatter"):
    """Each lane that is set writes the element that lies its index past the one at `offsets`."""

    base: Operand[ShapedType] = field(_BUFFER_OR_TENSOR)
    offsets: Operands[IndexType]
    indices: Operand[VectorType] = field(_INTEGERS)
    mask: Operand[VectorType] = field(MASK)
    value_to_store: Operand[VectorType] = field(NONZERO_RANK)
    result: OptResult[TensorType]
    alignment: Attr[int | None] = field(ALIGNMENT, default=None)
    syntax = (
        "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $value_to_store attr-dict "
        "`:` type($base) `,` type($indices) `,` type($mask) `,` type($value_to_store) "
        "(`->` type($result)^)?"
    )

    @property
    def init_indices(self) -> range:
        return range(1)

    def verify(self) -> None:
        base, vector = self.base.type, self.value_to_store.type
        _verify_access(self, base, self.offsets, vector, indices=self.indices, mask=self.mask)
        if self.result_types != ([base] if isinstance(base, TensorType) else []):
            raise self.error("expected a result of the destination's type for a tensor only")
