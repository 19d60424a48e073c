"""Codecs: the common kinds of property, as Python values and in custom syntax."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from pyqopt import ir
from pyqopt.ir import Attribute, Codec
from pyqopt.ir.asm_printer import AsmPrinter
from pyqopt.ir.fields import InstanceCodec

if TYPE_CHECKING:
    from pyqopt.syntax.parser import Parser


class ValueSyntax:
    """How a Python value is written, for `$field` or `$parameter` in a `syntax` string."""

    def is_next(self, p: Parser) -> bool:
        """Whether the value starts here; needed only at the head of an optional group."""
        raise NotImplementedError

    def parse(self, p: Parser) -> Any:
        raise NotImplementedError

    def print(self, value: Any, out: AsmPrinter) -> str:
        raise NotImplementedError


class SyntaxCodec(Codec, ValueSyntax):
    """A codec with a short syntax of its own."""


class IntCodec(SyntaxCodec):
    """An integer attribute of one type, as an `int`, printed without its type."""

    def __init__(self, type: ir.Type) -> None:
        self.type = type
        self.description = f"{type} integer attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, ir.IntegerAttr) and attribute.type is self.type

    def encode(self, value: int) -> Attribute:
        return ir.IntegerAttr(value, self.type)

    def decode(self, attribute: ir.IntegerAttr) -> Any:
        return attribute.value

    def is_next(self, p: Parser) -> bool:
        return p.at_integer

    def parse(self, p: Parser) -> Any:
        return p.integer()

    def print(self, value: Any, out: AsmPrinter) -> str:
        return str(value)


class IntWhere(IntCodec):
    """An integer attribute whose value meets a condition."""

    def __init__(self, type: ir.IntegerType, whose: str, condition: Callable[[int], bool]) -> None:
        super().__init__(type)
        self.description = f"{type.width}-bit signless integer attribute whose {whose}"
        self.condition = condition

    def accepts(self, attribute: Attribute) -> bool:
        return super().accepts(attribute) and self.condition(self.decode(attribute))  # type: ignore[arg-type]


class _Bool(IntCodec):
    def decode(self, attribute: ir.IntegerAttr) -> bool:
        return bool(attribute.value)

    def is_next(self, p: Parser) -> bool:
        return p.token in ("true", "false")

    def parse(self, p: Parser) -> bool:
        return p.keyword("true", "false") == "true"

    def print(self, value: bool, out: AsmPrinter) -> str:
        return "true" if value else "false"


class FlagCodec(Codec):
    """A bool that the syntax shows only by a keyword beside it."""

    description = "unit attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return attribute is ir.UNIT

    def encode(self, value: bool) -> Attribute:
        return ir.UNIT

    def decode(self, attribute: Attribute) -> bool:
        return True


class _String(SyntaxCodec):
    description = "string attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, ir.StringAttr)

    def encode(self, value: str) -> Attribute:
        return ir.StringAttr(value)

    def decode(self, attribute: ir.StringAttr) -> str:
        return attribute.value

    def is_next(self, p: Parser) -> bool:
        return p.kind == "STRING"

    def parse(self, p: Parser) -> str:
        return p.string()

    def print(self, value: str, out: AsmPrinter) -> str:
        return ir.quote(value)


class _SymbolName(_String):
    def is_next(self, p: Parser) -> bool:
        return p.kind == "SYMBOL_ID"

    def parse(self, p: Parser) -> str:
        return p.symbol()

    def print(self, value: str, out: AsmPrinter) -> str:
        return "@" + ir.bare_or_quoted(value)


class _SymbolReference(_SymbolName):
    description = "flat symbol reference attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, ir.SymbolRefAttr) and not attribute.nested

    def encode(self, value: str) -> Attribute:
        return ir.SymbolRefAttr(value)

    def decode(self, attribute: Attribute) -> str:
        assert isinstance(attribute, ir.SymbolRefAttr)
        return attribute.root


class IntsCodec(SyntaxCodec):
    """`array<i64: 1, 2>` as a tuple, printed as `[1, 2]`."""

    def __init__(self, element: ir.Type) -> None:
        self.element = element
        self.description = f"{element} dense array attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, ir.DenseArrayAttr) and attribute.element is self.element

    def encode(self, value: Iterable[int]) -> Attribute:
        return ir.DenseArrayAttr(value, self.element)

    def decode(self, attribute: ir.DenseArrayAttr) -> tuple[int, ...]:
        return attribute.values

    def is_next(self, p: Parser) -> bool:
        return p.token == "["

    def parse(self, p: Parser) -> list[int]:
        return p.listed("[]", p.integer)

    def print(self, value: Iterable[int], out: AsmPrinter) -> str:
        return f"[{', '.join(map(str, value))}]"


class ArrayOf(Codec):
    """An array attribute as a tuple; `item` is the codec or the class of its items."""

    def __init__(self, item: Codec | type[Attribute]) -> None:
        self.item = item if isinstance(item, Codec) else InstanceCodec(item)
        self.description = f"array of {self.item.description}"
        self._decoded: dict[Attribute, tuple[Any, ...]] = {}

    def accepts(self, attribute: Attribute) -> bool:
        return attribute in self._decoded or (
            isinstance(attribute, ir.ArrayAttr) and all(map(self.item.accepts, attribute.items))
        )

    def encode(self, value: Iterable[object]) -> Attribute:
        return ir.ArrayAttr(map(self.item.encode, value))

    def decode(self, attribute: ir.ArrayAttr) -> tuple[Any, ...]:
        if attribute not in self._decoded:
            self._decoded[attribute] = tuple(map(self.item.decode, attribute.items))
        return self._decoded[attribute]


class IntEnum(IntCodec):
    """One of several words, stored as its position among them."""

    def __init__(self, cases: Sequence[str], type: ir.Type = ir.I64) -> None:
        super().__init__(type)
        self.cases = tuple(cases)
        self.description = f"allowed {type} cases: 0 to {len(cases) - 1}"

    def accepts(self, attribute: Attribute) -> bool:
        return (
            isinstance(attribute, ir.IntegerAttr)
            and attribute.type is self.type
            and 0 <= attribute.value < len(self.cases)
        )

    def encode(self, value: Any) -> Attribute:
        return super().encode(self.cases.index(value))

    def decode(self, attribute: ir.IntegerAttr) -> str:
        return self.cases[attribute.value]

    def is_next(self, p: Parser) -> bool:
        return p.token.strip('"') in self.cases

    def parse(self, p: Parser) -> str:
        if p.kind == "STRING" and self.is_next(p):
            return p.string()
        return p.keyword(*self.cases)


INT, INT32, INDEX_INT = IntCodec(ir.I64), IntCodec(ir.I32), IntCodec(ir.INDEX)
INTS, INT32S = IntsCodec(ir.I64), IntsCodec(ir.I32)
BOOL = _Bool(ir.I1)
FLAG = FlagCodec()
"""A unit attribute as a bool; declare it with `default=False`."""
STRING = _String()
SYMBOL_NAME = _SymbolName()
"""The name that an op defines: a string, printed as `@name`."""
SYMBOL_REF = _SymbolReference()
"""A reference to a symbol of the nearest table, as its name."""
