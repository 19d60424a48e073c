"""Plain loads and stores of vectors, with no mask, padding or permutation."""

import math

from pyqopt.dialects.memref.common import ALIGNMENT, RANKED
from pyqopt.ir import (
    Attr,
    IndexType,
    MemRefType,
    Op,
    Operand,
    Operands,
    Result,
    VectorType,
    field,
)
from pyqopt.syntax.codecs import BOOL


def _verify_access(op: Op, base: MemRefType, vector: VectorType, count: int, role: str) -> None:
    is_scalar = math.prod(vector.shape) == 1 and not any(vector.scalable)
    layout = base.strided
    if not is_scalar and (layout is None or layout.strides[-1:] not in ((), (1,))):
        raise op.error("most minor memref dim must have unit stride")
    if isinstance(base.element, VectorType):
        if base.element is not vector:
            raise op.error(f"base memref and {role} vector types should match")
    elif base.rank < vector.rank:
        raise op.error("the memref has lower rank than the vector")
    elif base.element is not vector.element:
        raise op.error(f"base and {role} element types should match")
    if count != base.rank:
        raise op.error(f"requires {base.rank} indices")


class Load(Op, name="vector.load"):
    """Reads a vector from the last dimensions of a buffer."""

    base: Operand[MemRefType] = field(RANKED)
    indices: Operands[IndexType]
    result: Result[VectorType]
    nontemporal: Attr[bool] = field(BOOL, default=False)
    alignment: Attr[int | None] = field(ALIGNMENT, default=None)
    syntax = "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)"

    def verify(self) -> None:
        _verify_access(self, self.base.type, self.result.type, len(self.indices), "result")


class Store(Op, name="vector.store"):
    """Writes a vector into the last dimensions of a buffer."""

    value_to_store: Operand[VectorType]
    base: Operand[MemRefType] = field(RANKED)
    indices: Operands[IndexType]
    nontemporal: Attr[bool] = field(BOOL, default=False)
    alignment: Attr[int | None] = field(ALIGNMENT, default=None)
    syntax = (
        "$value_to_store `,` $base `[` $indices `]` attr-dict "
        "`:` type($base) `,` type($value_to_store)"
    )

    def verify(self) -> None:
        vector = self.value_to_store.type
        _verify_access(self, self.base.type, vector, len(self.indices), "valueToStore")
