"""Constant tensors and vectors. Their data stays bytes until someone reads an element."""

from __future__ import annotations

import math
import struct
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Self

from pyqopt.ir.asm_printer import AsmPrinter, bare_or_quoted, quote
from pyqopt.ir.attributes import (
    FloatAttr,
    IntegerAttr,
    TypedAttr,
    print_integer,
    wrap_integer,
)
from pyqopt.ir.interned import Attribute, Type
from pyqopt.ir.types import (
    I1,
    ComplexType,
    FloatType,
    IndexType,
    IntegerType,
    ShapedType,
    bit_width,
)

_STRUCT_CODES = {8: "b", 16: "h", 32: "i", 64: "q"}


def scalar_part(element: Type) -> Type:
    return element.element if isinstance(element, ComplexType) else element


@cache
def stored_size(element: Type) -> int:
    """The bytes that an element takes in the data; even a scalar of no bits takes one."""
    part = ((bit_width(scalar_part(element)) or 1) + 7) // 8
    return 2 * part if isinstance(element, ComplexType) else part


def pack_bits(patterns: Iterable[int], element: Type) -> bytes:
    """Integers, or bit patterns of floats, as data; a complex element takes two."""
    scalar = scalar_part(element)
    assert isinstance(scalar, IntegerType | IndexType | FloatType)
    size, mask = max((scalar.width + 7) // 8, 1), (1 << scalar.width) - 1
    unsigned = [pattern & mask for pattern in patterns]
    if code := _STRUCT_CODES.get(8 * size):
        return struct.pack(f"<{len(unsigned)}{code.upper()}", *unsigned)
    return b"".join([pattern.to_bytes(size, "little") for pattern in unsigned])


def unpack_bits(data: bytes, element: Type) -> list[int]:
    """The inverse of `pack_bits`. The patterns are unsigned."""
    size = stored_size(scalar_part(element))
    if code := _STRUCT_CODES.get(8 * size):
        return list(struct.unpack(f"<{len(data) // size}{code.upper()}", data))
    return [int.from_bytes(data[i : i + size], "little") for i in range(0, len(data), size)]


def _nest(texts: list[str], shape: Sequence[int]) -> str:
    for size in reversed(shape):
        texts = [f"[{', '.join(texts[i : i + size])}]" for i in range(0, len(texts), size)]
    return texts[0]


class ElementsAttr(TypedAttr):
    """A constant of a shaped type."""

    __slots__ = ()
    type: ShapedType

    @property
    def is_splat(self) -> bool:
        """Whether one stored element stands for all."""
        return False


class DenseAttr(ElementsAttr):
    """`dense<...>` of numbers.

    `data` is row-major and little-endian, each element in whole bytes (`i1` too) with unused
    high bits clear. Equal elements are stored once, whatever the shape.
    """

    __slots__ = ("data",)
    __match_args__ = ("data", "type")
    data: bytes

    def __new__(cls, data: bytes, type: ShapedType) -> Self:
        size = stored_size(type.element)
        if data.startswith(memoryview(data)[size:]):
            data = data[:size]
        return cls.intern(data, type)

    @classmethod
    def of(cls, elements: Iterable[Attribute], type: ShapedType) -> Self:
        """From integer or float attributes: one for each element, or one for all."""

        def pattern(element: Attribute) -> int:
            assert isinstance(element, IntegerAttr | FloatAttr), f"{element} is not a number"
            return element.bits if isinstance(element, FloatAttr) else element.value

        return cls(pack_bits(map(pattern, elements), type.element), type)

    @property
    def is_splat(self) -> bool:
        return len(self.data) == stored_size(self.type.element)

    def element(self, index: int = 0) -> IntegerAttr | FloatAttr:
        """The element at a row-major index. Not for complex elements."""
        type = self.type.element
        size = stored_size(type)
        start = 0 if self.is_splat else index * size
        pattern = int.from_bytes(self.data[start : start + size], "little")
        if isinstance(type, FloatType):
            return FloatAttr(pattern, type)
        return IntegerAttr(pattern, type)

    def elements(self) -> list[IntegerAttr | FloatAttr]:
        """Every element; test `is_splat` first where the shape may be huge."""
        return [self.element(index) for index in range(math.prod(self.type.shape))]

    def integers(self) -> list[int]:
        """As `elements`, but the values alone. Only for integer and index elements."""
        stored = self._stored_integers(self.type.element)
        return stored * math.prod(self.type.shape) if self.is_splat else stored

    def _stored_integers(self, type: Type) -> list[int]:
        assert isinstance(type, IntegerType | IndexType), f"{type} is not an integer type"
        if code := _STRUCT_CODES.get(type.width):
            code = code.upper() if type.signedness == "u" else code
            return list(struct.unpack(f"<{8 * len(self.data) // type.width}{code}", self.data))
        return [wrap_integer(pattern, type) for pattern in self.bit_patterns()]

    def bit_patterns(self) -> list[int]:
        """The stored scalars, unsigned; a complex element gives two."""
        return unpack_bits(self.data, self.type.element)

    def print_literal(self, out: AsmPrinter, allow_hex: bool = True) -> str:
        if not self.data:
            return ""
        if not self.is_splat and allow_hex and 0 <= out.hex_above < math.prod(self.type.shape):
            return f'"0x{out.hex_digits(self._hex_data() if out.packs_bits else self.data)}"'
        scalar = scalar_part(self.type.element)
        if isinstance(scalar, FloatType):
            texts = [scalar.format.print(bits) for bits in self.bit_patterns()]
        elif bit_width(scalar) in _STRUCT_CODES:
            texts = list(map(str, self._stored_integers(scalar)))
        else:
            shown = I1 if bit_width(scalar) == 1 else scalar
            texts = [print_integer(each, shown) for each in self._stored_integers(scalar)]
        if scalar is not self.type.element:
            texts = [f"({texts[i]},{texts[i + 1]})" for i in range(0, len(texts), 2)]
        return texts[0] if self.is_splat else _nest(texts, self.type.shape)

    def _hex_data(self) -> bytes:
        """In hexadecimal form, one-bit elements go eight to a byte."""
        element = self.type.element
        if not (isinstance(element, IntegerType) and element.width == 1):
            return self.data
        digits = self.data[::-1].translate(bytes.maketrans(b"\0\1", b"01"))
        return int(digits, 2).to_bytes((len(digits) + 7) // 8, "little")

    def print(self, out: AsmPrinter) -> str:
        return f"dense<{self.print_literal(out)}> : {out.attribute(self.type)}"


class DenseStringsAttr(ElementsAttr):
    """`dense<["a", "b"]>`, for element types that are not numbers."""

    __slots__ = ("values",)
    __match_args__ = ("values", "type")
    values: tuple[str, ...]

    def __new__(cls, values: Iterable[str], type: ShapedType) -> Self:
        strings = tuple(values)
        return cls.intern(strings[:1] if len(set(strings)) == 1 else strings, type)

    @property
    def is_splat(self) -> bool:
        return len(self.values) == 1

    def print_literal(self, out: AsmPrinter) -> str:
        texts = [quote(value) for value in self.values]
        return _nest(texts, self.type.shape) if len(texts) > 1 else "".join(texts)

    def print(self, out: AsmPrinter) -> str:
        return f"dense<{self.print_literal(out)}> : {out.attribute(self.type)}"


class SparseAttr(ElementsAttr):
    """`sparse<indices, values>`; all other elements are zero."""

    __slots__ = ("indices", "values")
    __match_args__ = ("indices", "values", "type")
    indices: DenseAttr
    values: DenseAttr | DenseStringsAttr

    def __new__(
        cls, indices: DenseAttr, values: DenseAttr | DenseStringsAttr, type: ShapedType
    ) -> Self:
        return cls.intern(indices, values, type)

    def print(self, out: AsmPrinter) -> str:
        body = ""
        if self.indices.data:
            indices = self.indices.print_literal(out, allow_hex=False)
            if self.indices.is_splat and not self.values.is_splat:
                # mlir-opt prints the one number, which would read back as one index.
                shape = self.indices.type.shape
                indices = _nest([indices] * math.prod(shape), shape)
            body = f"{indices}, {self.values.print_literal(out)}"
        return f"sparse<{body}> : {out.attribute(self.type)}"


class Resource:
    """A named blob from the end of a file; `data` is None if the file did not give it."""

    def __init__(self, name: str, data: bytes | None = None, alignment: int = 1) -> None:
        self.name = name
        self.data = data
        self.alignment = alignment


class DenseResourceAttr(ElementsAttr):
    """`dense_resource<name>`: elements laid out as in `DenseAttr`, stored apart from the ops."""

    __slots__ = ("resource",)
    __match_args__ = ("resource", "type")
    resource: Resource

    def __new__(cls, resource: Resource, type: ShapedType) -> Self:
        return cls.intern(resource, type)

    def print(self, out: AsmPrinter) -> str:
        return f"dense_resource<{bare_or_quoted(self.resource.name)}> : {out.attribute(self.type)}"
