"""Builders for dense, sparse and resource constants, and for the resources themselves."""

from __future__ import annotations

import math
from binascii import a2b_hex
from collections.abc import Callable
from typing import Any

from pyqopt import ir
from pyqopt.ir import Attribute, DenseAttr, DenseStringsAttr, ShapedType, Type
from pyqopt.ir.elements import pack_bits, scalar_part, stored_size
from pyqopt.syntax.build_attributes import Number, number_value
from pyqopt.syntax.reader import Reader, rule

Literal = Number | tuple[Number, Number] | list[Any]
"""A scalar, a complex number or a list. What it means depends on the type, which comes later."""

Untyped = Callable[[ShapedType], Attribute]


@rule
def complex_literal(p: Reader, real: Number, imaginary: Number) -> Literal:
    return real, imaginary


@rule
def list_literal(p: Reader, items: list[Literal] | None) -> Literal:
    return items or []


@rule
def typed_elements(p: Reader, untyped: Untyped, type: Type) -> Attribute:
    if not isinstance(type, ir.ContainerType):
        raise p.error("elements literal must be a shaped type", p.pos - 1)
    if not isinstance(type, ShapedType) or not type.is_static:
        raise p.error("elements literal type must have static shape", p.pos - 1)
    return untyped(type)


@rule
def dense_elements(p: Reader, literal: Literal | None) -> Untyped:
    end = p.pos - 1
    return lambda type: _dense(p, end, literal, type)


def _flatten(p: Reader, at: int, literal: Literal) -> tuple[list[int], list[Any]]:
    """The shape of a literal, and its elements in order."""
    shape, level = [], [literal]
    while list in map(type, level):
        lengths = {len(item) if isinstance(item, list) else -1 for item in level}
        if len(lengths) > 1:
            raise p.error(
                "tensor literal is invalid; ranks are not consistent between elements", at
            )
        shape.append(lengths.pop())
        level = [inner for item in level if isinstance(item, list) for inner in item]
    return shape, level


def _is_string(p: Reader, literal: Literal | None) -> bool:
    return isinstance(literal, int) and literal >= 0 and p.tokens[literal][0] == '"'


def _dense(
    p: Reader, at: int, literal: Literal | None, type: ShapedType
) -> DenseAttr | DenseStringsAttr:
    scalar = scalar_part(type.element)
    is_numeric = ir.bit_width(scalar) is not None
    if is_numeric and isinstance(literal, int) and _is_string(p, literal):
        return _from_hex(p, literal, type)
    shape, elements = ([], []) if literal is None else _flatten(p, at, literal)
    if shape and tuple(shape) != type.shape:
        raise p.error(
            f"inferred shape of elements literal ({shape}) does not match type "
            f"({list(type.shape)})",
            at,
        )
    if literal is None and 0 not in type.shape:
        raise p.error(f"parsed zero elements, but type ('{type}') expected at least 1", at)
    if not is_numeric:
        if not all(_is_string(p, element) for element in elements):
            raise p.error("expected string token for elements of this type", at)
        return DenseStringsAttr([p.name_at(element) for element in elements], type)
    is_complex = scalar is not type.element
    if {isinstance(element, tuple) for element in elements} - {is_complex}:
        raise p.error(f"expected {'complex' if is_complex else 'scalar'} elements", at)
    if is_complex:
        elements = [part for element in elements for part in element]
    return DenseAttr(pack_bits([number_value(p, e, scalar) for e in elements], scalar), type)


def _hex_data(p: Reader, token: int, complaint: str) -> bytes:
    text = p.text_at(token)
    try:
        if text.startswith('"0x'):
            return a2b_hex(text[3:-1])
    except ValueError:
        pass
    raise p.error(complaint, token)


def _from_hex(p: Reader, token: int, type: ShapedType) -> DenseAttr:
    data = _hex_data(p, token, "expected string containing hex digits starting with `0x`")
    count = math.prod(type.shape)
    size, width = stored_size(type.element), ir.bit_width(scalar_part(type.element)) or 0
    if ir.bit_width(type.element) == 1:
        if data in (b"\x00", b"\xff"):
            return DenseAttr(bytes([data[0] & 1]), type)
        if len(data) == (count + 7) // 8:
            digits = f"{int.from_bytes(data, 'little'):0{count}b}"[::-1][:count]
            return DenseAttr(digits.encode().translate(bytes.maketrans(b"01", b"\0\1")), type)
    if len(data) not in (size, size * count):
        raise p.error(f"elements hex data size is invalid for provided type: '{type}'", token)
    dense = DenseAttr(data, type)
    if width % 8:
        return DenseAttr(pack_bits(dense.bit_patterns(), type.element), type)
    return dense


@rule
def sparse_elements(p: Reader, indices: Literal | None, values: Literal | None) -> Untyped:
    at = p.pos - 1

    def typed(type: ShapedType) -> Attribute:
        index_shape = [0, type.rank] if indices is None else _flatten(p, at, indices)[0]
        index_shape = index_shape or [1, type.rank]
        value_shape = (values is not None and _flatten(p, at, values)[0]) or index_shape[:1]
        allowed = [[*value_shape, type.rank], value_shape if type.rank == 1 else None]
        if len(value_shape) != 1 or index_shape not in allowed:
            raise p.error(
                f"expected shape ({list(type.shape)}); inferred shape of indices literal "
                f"({index_shape}); inferred shape of values literal ({value_shape})",
                at,
            )
        positions = _dense(p, at, indices, ir.TensorType(index_shape, ir.I64))
        assert isinstance(positions, DenseAttr)
        for offset, position in enumerate(positions.elements()):
            if not 0 <= position.value < type.shape[offset % type.rank]:
                raise p.error(
                    f"sparse index #{offset // type.rank} is not contained within the value shape",
                    at,
                )
        stored = _dense(p, at, values, ir.TensorType(value_shape, type.element))
        return ir.SparseAttr(positions, stored, type)

    return typed


def _resource(p: Reader, token: int) -> ir.Resource:
    name = p.name_at(token)
    return p.resources.setdefault(name, ir.Resource(name))


@rule
def resource_elements(p: Reader, name: int) -> Untyped:
    resource = _resource(p, name)
    return lambda type: ir.DenseResourceAttr(resource, type)


def read_blob(p: Reader, name: int, token: int) -> bytes:
    """A blob is its alignment, in four bytes, and then its data."""
    complaint = f"expected hex string blob for key '{p.name_at(name)}'"
    blob = _hex_data(p, token, complaint)
    alignment = int.from_bytes(blob[:4], "little")
    if len(blob) < 4 or alignment & alignment - 1:
        raise p.error(f"{complaint} to encode alignment in first 4 bytes, as a power of 2", token)
    return blob


def define_resource(p: Reader, name: int, token: int) -> None:
    blob, resource = read_blob(p, name, token), _resource(p, name)
    resource.alignment, resource.data = int.from_bytes(blob[:4], "little"), blob[4:]
