"""Builders for the grammar's attributes, except elements, affine maps and dialects' own."""

from __future__ import annotations

from typing import Final

from pyqopt import ir
from pyqopt.ir import Attribute, Type
from pyqopt.syntax.reader import Reader, rule

_INTEGERS: Final = (ir.IntegerType, ir.IndexType)
_ARRAY_ELEMENTS: Final = (ir.IntegerType, ir.FloatType)
_NONE: Final = ir.NoneType()

Number = int
"""The index of a number's token, complemented if a minus sign stands before it."""


@rule
def negated(p: Reader, token: int) -> Number:
    return ~token


def number_value(p: Reader, number: Number, type: Type) -> int:
    """The integer, or the bit pattern of the float, that a literal gives for `type`."""
    negative = number < 0
    index = ~number if negative else number
    token = p.tokens[index]
    kind = p.kinds[token]
    if isinstance(type, ir.FloatType):
        if kind == "FLOAT":
            return type.format.encode(-float(token) if negative else float(token))
        if kind != "INTEGER":
            raise p.error("expected floating point literal", index)
        if not token.startswith("0x"):
            raise p.error(
                "unexpected decimal integer literal for a floating point value", index
            ).note(p.loc_at(index), "add a trailing dot to make the literal a float")
        if negative:
            raise p.error("hexadecimal float literal should not have a leading minus", index)
        if int(token, 16) >> type.width:
            raise p.error("hexadecimal float constant out of range for type", index)
        return int(token, 16)
    if kind == "FLOAT":
        raise p.error("floating point value not valid for specified type", index)
    if not isinstance(type, _INTEGERS) or kind == "STRING":
        raise p.error("integer literal not valid for specified type", index)
    if kind == "BOOLEAN":
        if type.width != 1:
            raise p.error("expected i1 type for 'true' or 'false' values", index)
        return ir.wrap_integer(token == "true", type)
    if negative and type.signedness == "u":
        raise p.error("negative integer literal not valid for unsigned integer type", index)
    magnitude = p.integer_at(index, is_data=True)
    if magnitude.bit_length() < type.width:
        return -magnitude if negative else magnitude
    if negative:
        fits = type.width > 0 and (magnitude - 1).bit_length() < type.width + (magnitude == 0)
    else:
        is_signed = type.signedness == "s" or type is ir.INDEX
        fits = magnitude == 0 or magnitude.bit_length() <= type.width - is_signed
    if not fits:
        raise p.error("integer constant out of range for attribute", index)
    return ir.wrap_integer(-magnitude if negative else magnitude, type)


@rule
def number_attribute(p: Reader, number: Number, type: Type | None) -> Attribute:
    token = p.tokens[max(number, ~number)]
    key = (number < 0, token, type)
    attribute = p.numbers.get(key)
    if attribute is None:
        type = type or {"FLOAT": ir.F64, "BOOLEAN": ir.I1}.get(p.kinds[token], ir.I64)
        value = number_value(p, number, type)
        attribute = p.numbers[key] = (
            ir.FloatAttr(value, type)
            if isinstance(type, ir.FloatType)
            else ir.IntegerAttr.intern(value, type)
        )
    return attribute


@rule
def string_attribute(p: Reader, token: int, type: Type | None) -> Attribute:
    return ir.StringAttr.intern(p.name_at(token), None if type is _NONE else type)


@rule
def unit_attribute(p: Reader) -> Attribute:
    return ir.UNIT


@rule
def array_attribute(p: Reader, items: list[Attribute] | None) -> Attribute:
    return ir.ArrayAttr(items or ())


@rule
def dense_array(p: Reader, element: Type, numbers: list[Number] | None) -> Attribute:
    if not isinstance(element, _ARRAY_ELEMENTS):
        raise p.error(f"expected integer or float type, got: '{element}'", p.pos - 1)
    if element.width != 1 and element.width % 8:
        raise p.error("element type bitwidth must be a multiple of 8", p.pos - 1)
    for number in numbers if numbers and element.width == 1 else ():
        if p.kinds[p.tokens[max(number, ~number)]] != "BOOLEAN":
            raise p.error("expected 'true' or 'false' values for i1 type", max(number, ~number))
    values = [number_value(p, each, element) for each in numbers or ()]
    return ir.DenseArrayAttr.intern(tuple(values), element)


@rule
def extent(p: Reader, number: Number) -> int:
    return number_value(p, number, ir.INDEX)


@rule
def dynamic_extent(p: Reader) -> int:
    return ir.DYNAMIC


@rule
def strided_layout(p: Reader, strides: list[int] | None, offset: int | None) -> Attribute:
    return ir.StridedLayout(strides or (), offset or 0)


@rule
def llvm15_strides(p: Reader, offset: int, strides: list[int] | None) -> Attribute:
    return ir.StridedLayout(strides or (), offset)


@rule
def distinct_attribute(p: Reader, number: int, referenced: Attribute | None) -> Attribute:
    key = p.integer_at(number)
    if key >= 2**64:
        raise p.error("expected an unsigned 64-bit integer", number)
    referenced = referenced or ir.UNIT
    known = p.distinct.setdefault(key, ir.DistinctAttr(referenced, object()))
    if known.referenced is not referenced:
        raise p.error(
            f"referenced attribute does not match previous definition: {known.referenced}", number
        )
    return known


@rule
def entry(p: Reader, name: int, value: Attribute | None) -> tuple[int, Attribute]:
    return name, value or ir.UNIT


@rule
def dictionary(p: Reader, entries: list[tuple[int, Attribute]] | None) -> Attribute:
    by_name: dict[str, Attribute] = {}
    for token, value in entries or ():
        name = p.name_at(token)
        if not name:
            raise p.error("expected valid attribute name", token)
        if name in by_name:
            raise p.error(f"duplicate key '{name}' in dictionary attribute", token)
        by_name[name] = value
    return ir.DictionaryAttr.intern(tuple([(name, by_name[name]) for name in sorted(by_name)]))


@rule
def symbol_reference(p: Reader, token: int) -> Attribute:
    return ir.SymbolRefAttr(p.name_at(token))


@rule
def nested_symbol_reference(p: Reader, outer: ir.SymbolRefAttr, token: int) -> Attribute:
    return ir.SymbolRefAttr(outer.root, (*outer.nested, p.name_at(token)))
