"""Loads, stores and prefetches whose subscripts are the results of an affine map."""

from collections.abc import Sequence
from typing import Any

from pyqopt import ir
from pyqopt.dialects import prefetch
from pyqopt.dialects.affine.validity import verify_inputs, verify_subscript_values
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
from pyqopt.syntax import Parser, Printer
from pyqopt.syntax.codecs import BOOL, INT32

_VECTOR = ir.Constraint("vector of any type values", lambda type: type.rank)


def print_access(memref: Value, map: AffineMap, indices: Sequence[Value], out: Printer) -> str:
    return f"{out.value(memref)}[{', '.join(out.affine_exprs(map, indices))}]"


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


def _parse_access(p: Parser) -> tuple[Any, list[Value], AffineMap, dict[str, ir.Attribute]]:
    """`%memref[subscripts] {attributes} : type`."""
    memref = p.operand()
    map, indices = p.affine_map_of_operands()
    attributes = p.attr_dict()
    p.expect(":")
    return p.resolve(memref, p.type_of(MemRefType)), indices, map, attributes


def _print_tail(op: "Access", out: Printer) -> str:
    access = print_access(op.memref, op.map, op.indices, out)
    return f" {access}{out.attr_dict(op, ('map',))} : {out.type_of(op.memref)}"


class Load(Op, name="affine.load"):
    """Reads one element."""

    memref: Operand[MemRefType]
    indices: Operands[IndexType]
    map: Attr[AffineMap]
    result: Result

    def verify(self) -> None:
        if self.result.type is not self.memref.type.element:
            raise self.error("result type must match element type of memref")
        _verify_subscripts(self)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        memref, indices, map, attributes = _parse_access(p)
        return cls(memref, indices, map, memref.type.element).with_attributes(attributes)

    def print(self, out: Printer) -> str:
        return _print_tail(self, out)


class Store(Op, name="affine.store"):
    """Writes one element."""

    value: Operand
    memref: Operand[MemRefType]
    indices: Operands[IndexType]
    map: Attr[AffineMap]

    def verify(self) -> None:
        if self.value.type is not self.memref.type.element:
            raise self.error("value to store must have the same type as memref element type")
        _verify_subscripts(self)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        value = p.operand()
        p.expect(",")
        memref, indices, map, attributes = _parse_access(p)
        value = p.resolve(value, memref.type.element)
        return cls(value, memref, indices, map).with_attributes(attributes)

    def print(self, out: Printer) -> str:
        return f" {out.value(self.value)},{_print_tail(self, out)}"


class VectorLoad(Op, name="affine.vector_load"):
    """Reads a vector of neighbouring elements."""

    memref: Operand[MemRefType]
    indices: Operands[IndexType]
    map: Attr[AffineMap]
    result: Result[VectorType] = field(_VECTOR)

    def verify(self) -> None:
        _verify_vector(self, self.result)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        memref, indices, map, attributes = _parse_access(p)
        p.expect(",")
        return cls(memref, indices, map, p.type_of(VectorType)).with_attributes(attributes)

    def print(self, out: Printer) -> str:
        return f"{_print_tail(self, out)}, {out.type_of(self.result)}"


class VectorStore(Op, name="affine.vector_store"):
    """Writes a vector to neighbouring elements."""

    value: Operand[VectorType] = field(_VECTOR)
    memref: Operand[MemRefType]
    indices: Operands[IndexType]
    map: Attr[AffineMap]

    def verify(self) -> None:
        _verify_vector(self, self.value)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        value = p.operand()
        p.expect(",")
        memref, indices, map, attributes = _parse_access(p)
        p.expect(",")
        value = p.resolve(value, p.type_of(VectorType))
        return cls(value, memref, indices, map).with_attributes(attributes)

    def print(self, out: Printer) -> str:
        return f" {out.value(self.value)},{_print_tail(self, out)}, {out.type_of(self.value)}"


class Prefetch(Op, name="affine.prefetch"):
    """Asks for an element to be brought into a cache."""

    memref: Operand[MemRefType]
    indices: Operands[IndexType]
    map: Attr[AffineMap]
    is_write: Attr[bool] = field(BOOL, key="isWrite")
    locality_hint: Attr[int] = field(INT32, key="localityHint")
    is_data_cache: Attr[bool] = field(BOOL, key="isDataCache")

    def verify(self) -> None:
        if not 0 <= self.locality_hint <= 3:
            raise self.error(
                "attribute 'localityHint' failed to satisfy constraint: 32-bit signless integer "
                "attribute whose minimum value is 0 whose maximum value is 3"
            )
        if len(self.map.results) != self.memref.type.rank:
            raise self.error("affine.prefetch affine map num results must equal memref rank")
        if self.map.num_inputs != len(self.indices):
            raise self.error("too few operands")
        verify_subscript_values(self, self.indices, "index")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        start, memref = p.pos - 1, p.operand()
        map, indices = p.affine_map_of_operands()
        hints, attributes = prefetch.parse_tail(p, memref, start)
        op = cls(memref, indices, map, *hints)
        return op.with_attributes(attributes)

    def print(self, out: Printer) -> str:
        return (
            f" {print_access(self.memref, self.map, self.indices, out)}, "
            f"{prefetch.spell_hints(self.is_write, self.locality_hint, self.is_data_cache)}"
            f"{out.attr_dict(self, self.schema.properties)} : {out.type_of(self.memref)}"
        )


Access = Load | Store | VectorLoad | VectorStore | Prefetch
"""The ops that touch `memref` at the results of `map` for `indices`."""
