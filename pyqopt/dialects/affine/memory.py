"""Loads, stores and prefetches whose subscripts are the results of an affine map."""

from pyqopt import ir
from pyqopt.dialects.affine.inputs import Subscripts
from pyqopt.dialects.affine.validity import verify_inputs, verify_subscript_values
from pyqopt.dialects.prefetch import HINTS, PrefetchHints
from pyqopt.ir import (
    AffineMap,
    Attr,
    IndexType,
    MemRefType,
    Op,
    Operand,
    Operands,
    Result,
    Value,
    VectorType,
    field,
)

_VECTOR = ir.Constraint("vector of any type values", lambda type: type.rank)
_ELEMENT = "custom<Subscripts>($memref, $map, $indices)"
_TYPE = "attr-dict `:` checked(type($memref))"


def _verify_subscripts(op: "Access") -> None:
    if len(op.map.results) != op.memref.type.rank:
        raise op.error("affine map num results must equal memref rank")
    if op.map.num_inputs != len(op.indices):
        raise op.error("expects as many subscripts as affine map inputs")
    verify_inputs(op, op.indices, op.map.num_dims)


def _verify_vector(op: "Access", vector: Value[VectorType]) -> None:
    _verify_subscripts(op)
    if vector.type.element is not op.memref.type.element:
        raise op.error("requires memref and vector types of the same elemental type")


class Load(Op, name="affine.load"):
    """Reads one element."""

    memref: Operand[MemRefType]
    indices: Operands[IndexType]
    map: Attr[AffineMap]
    result: Result = field(implied=ir.element_of("memref"))
    syntax = f"{_ELEMENT} {_TYPE}"
    directives = (Subscripts,)

    def verify(self) -> None:
        if self.result.type is not self.memref.type.element:
            raise self.error("result type must match element type of memref")
        _verify_subscripts(self)


class Store(Op, name="affine.store"):
    """Writes one element."""

    value: Operand = field(implied=ir.element_of("memref"))
    memref: Operand[MemRefType]
    indices: Operands[IndexType]
    map: Attr[AffineMap]
    syntax = f"$value `,` {_ELEMENT} {_TYPE}"
    directives = (Subscripts,)

    def verify(self) -> None:
        if self.value.type is not self.memref.type.element:
            raise self.error("value to store must have the same type as memref element type")
        _verify_subscripts(self)


class VectorLoad(Op, name="affine.vector_load"):
    """Reads a vector of neighbouring elements."""

    memref: Operand[MemRefType]
    indices: Operands[IndexType]
    map: Attr[AffineMap]
    result: Result[VectorType] = field(_VECTOR)
    syntax = f"{_ELEMENT} {_TYPE} `,` checked(type($result))"
    directives = (Subscripts,)

    def verify(self) -> None:
        _verify_vector(self, self.result)


class VectorStore(Op, name="affine.vector_store"):
    """Writes a vector to neighbouring elements."""

    value: Operand[VectorType] = field(_VECTOR)
    memref: Operand[MemRefType]
    indices: Operands[IndexType]
    map: Attr[AffineMap]
    syntax = f"$value `,` {_ELEMENT} {_TYPE} `,` checked(type($value))"
    directives = (Subscripts,)

    def verify(self) -> None:
        _verify_vector(self, self.value)


class Prefetch(PrefetchHints, name="affine.prefetch"):
    """Asks for an element to be brought into a cache."""

    memref: Operand[MemRefType]
    indices: Operands[IndexType]
    map: Attr[AffineMap]
    syntax = f"{_ELEMENT} `,` {HINTS} {_TYPE}"
    directives = (Subscripts,)

    def verify(self) -> None:
        if len(self.map.results) != self.memref.type.rank:
            raise self.error("affine.prefetch affine map num results must equal memref rank")
        if self.map.num_inputs != len(self.indices):
            raise self.error("too few operands")
        verify_subscript_values(self, self.indices, "index")


Access = Load | Store | VectorLoad | VectorStore | Prefetch
"""The ops that touch `memref` at the results of `map` for `indices`."""
