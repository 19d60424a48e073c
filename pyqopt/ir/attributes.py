"""The builtin attributes, except elements, affine maps, layouts and locations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Self

from pyqopt.ir.asm_printer import AsmPrinter, bare_or_quoted, quote
from pyqopt.ir.interned import Attribute, Type
from pyqopt.ir.types import F64, I1, I32, I64, FloatType, IndexType, IntegerType, bit_width


def wrap_integer(value: int, type: IntegerType | IndexType) -> int:
    """`value` cut to the type's width: unsigned for `ui` types, else two's complement."""
    value &= (1 << type.width) - 1
    if type.signedness != "u" and type.width and value >> type.width - 1:
        value -= 1 << type.width
    return value


MAX_DECIMAL_DIGITS = 20_000
"""Decimal text takes quadratic time to convert, so longer integers are written in hexadecimal."""

_MAX_DECIMAL_BITS = (MAX_DECIMAL_DIGITS * 100_000) // 30_103


def integer_text(value: int) -> str:
    """Decimal, unless that could not be read back."""
    return str(value) if value.bit_length() <= _MAX_DECIMAL_BITS else hex(value)


def print_integer(value: int, type: Type) -> str:
    return ("true" if value else "false") if type is I1 else integer_text(value)


class TypedAttr(Attribute):
    """An attribute that can be the value of a constant."""

    __slots__ = ("type",)
    type: Type


class IntegerAttr(TypedAttr):
    """An integer, wrapped to its type. Signless values are held signed, so `true` is -1."""

    __slots__ = ("value",)
    __match_args__ = ("value", "type")
    value: int
    type: IntegerType | IndexType

    def __new__(cls, value: int, type: Type = I64) -> Self:
        assert isinstance(type, (IntegerType, IndexType)), f"{type} is not an integer type"
        return cls.intern(wrap_integer(value, type), type)

    @property
    def unsigned(self) -> int:
        return self.value & (1 << self.type.width) - 1

    def print(self, out: AsmPrinter) -> str:
        text = print_integer(self.value, self.type)
        return text if self.type is I1 else f"{text} : {self.type.print(out)}"

    def print_short(self, out: AsmPrinter) -> str:
        return str(self.value) if self.type is I64 else self.print(out)


class FloatAttr(TypedAttr):
    """A float, held as its bit pattern; `FloatAttr.of` rounds a number to one."""

    __slots__ = ("bits",)
    __match_args__ = ("bits", "type")
    bits: int
    type: FloatType

    def __new__(cls, bits: int, type: FloatType) -> Self:
        assert isinstance(bits, int), "use FloatAttr.of for a number"
        return cls.intern(bits, type)

    @classmethod
    def of(cls, value: float, type: Type = F64) -> Self:
        assert isinstance(type, FloatType), f"{type} is not a float type"
        return cls(type.format.encode(value), type)

    @property
    def value(self) -> float:
        return self.type.format.decode(self.bits)

    def print(self, out: AsmPrinter) -> str:
        return f"{self.type.format.print(self.bits)} : {self.type.name}"

    def print_short(self, out: AsmPrinter) -> str:
        text = out.attribute(self)
        return text if text.startswith("0x") else text.removesuffix(" : f64")


def scalar_attr(value: float, type: Type) -> IntegerAttr | FloatAttr:
    """The number as an attribute of an integer, index or float type."""
    if isinstance(type, FloatType):
        return FloatAttr.of(value, type)
    return IntegerAttr(int(value), type)


class StringAttr(Attribute):
    """A string; bytes that are not UTF-8 are held as surrogate escapes."""

    __slots__ = __match_args__ = ("value", "type")
    value: str
    type: Type | None

    def __new__(cls, value: str, type: Type | None = None) -> Self:
        return cls.intern(value, type)

    def print(self, out: AsmPrinter) -> str:
        text = quote(self.value)
        return text if self.type is None else f"{text} : {out.attribute(self.type)}"


class UnitAttr(Attribute):
    __slots__ = ()

    def __new__(cls) -> Self:
        return cls.intern()

    def print(self, out: AsmPrinter) -> str:
        return "unit"


class ArrayAttr(Attribute):
    __slots__ = __match_args__ = ("items",)
    items: tuple[Attribute, ...]

    def __new__(cls, items: Iterable[Attribute]) -> Self:
        return cls.intern(tuple(items))

    def __iter__(self) -> Iterator[Attribute]:
        return iter(self.items)

    def print(self, out: AsmPrinter) -> str:
        return f"[{', '.join([item.print_short(out) for item in self.items])}]"


class DenseArrayAttr(Attribute):
    """`array<i64: 1, 2>`. Floats are held as bit patterns."""

    __slots__ = __match_args__ = ("values", "element")
    values: tuple[int, ...]
    element: Type

    def __new__(cls, values: Iterable[int], element: Type = I64) -> Self:
        return cls.intern(tuple(map(int, values)), element)

    def print(self, out: AsmPrinter) -> str:
        element = self.element
        if isinstance(element, FloatType):
            texts = [element.format.print(bits) for bits in self.values]
        elif element is I64 or element is I32:
            texts = list(map(str, self.values))
        else:
            shown = I1 if bit_width(element) == 1 else element
            texts = [print_integer(value, shown) for value in self.values]
        values = f": {', '.join(texts)}" if texts else ""
        return f"array<{element.print(out)}{values}>"


class DictionaryAttr(Attribute):
    """`{a = 1, b}`, sorted by key."""

    __slots__ = __match_args__ = ("entries",)
    entries: tuple[tuple[str, Attribute], ...]

    def __new__(
        cls, entries: Mapping[str, Attribute] | Iterable[tuple[str, Attribute]] = ()
    ) -> Self:
        return cls.intern(tuple(sorted(dict(entries).items())))

    def get(self, key: str) -> Attribute | None:
        return next((value for name, value in self.entries if name == key), None)

    def print(self, out: AsmPrinter) -> str:
        return f"{{{', '.join([out.entry(*each) for each in self.entries])}}}"


class SymbolRefAttr(Attribute):
    """`@root`, or `@root::@nested`."""

    __slots__ = __match_args__ = ("root", "nested")
    root: str
    nested: tuple[str, ...]

    def __new__(cls, root: str, nested: Iterable[str] = ()) -> Self:
        return cls.intern(root, tuple(nested))

    def print(self, out: AsmPrinter) -> str:
        return "::".join(f"@{bare_or_quoted(name)}" for name in (self.root, *self.nested))


class DistinctAttr(Attribute):
    """`distinct[0]<x>`: equal only to those made with the same `identity` object."""

    __slots__ = __match_args__ = ("referenced", "identity")
    referenced: Attribute
    identity: object

    def __new__(cls, referenced: Attribute, identity: object) -> Self:
        return cls.intern(referenced, identity)

    def print(self, out: AsmPrinter) -> str:
        number = out.distinct_number(self)
        body = "" if self.referenced is UNIT else out.attribute(self.referenced)
        return f"distinct[{number}]<{body}>"

    def alias_stem(self) -> str | None:
        return None if self.referenced is UNIT else "#distinct"


UNIT = UnitAttr()
TRUE, FALSE = IntegerAttr(1, I1), IntegerAttr(0, I1)
