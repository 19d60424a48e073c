"""The attributes and types of dialects, and the text that stands for undeclared ones.

A dialect declares its own through `syntax.AttrDef` and `syntax.TypeDef`.
"""

from __future__ import annotations

import re
from typing import ClassVar, Self, cast

from pyqopt.ir.asm_printer import AsmPrinter
from pyqopt.ir.dialect import find_dialect
from pyqopt.ir.interned import Attribute, Type

Aliases = tuple[tuple[str, Attribute], ...]

ALIAS_OR_STRING = r'"(?:[^"\\]|\\.)*"|[#!][\w$.-]+<?'
"""Finds the alias uses in a body, along with what only looks like one."""

MNEMONIC_AND_BODY = r"(?s)<\s*([A-Za-z][\w.]*)\s*(.*?)\s*>"
"""Splits what follows the dialect's name in `#gpu<dim x>`."""


class DialectSymbol(Attribute):
    """What `#gpu.thread<x>` and `!dma.token` share: a name, and a `body` such as "<x>"."""

    __slots__ = ()
    sigil: ClassVar[str]
    name: str = ""
    aliases: Aliases = ()
    """The definitions that an undeclared body mentions, so that they are printed again."""

    @property
    def body(self) -> str:
        return self.print_body(AsmPrinter())

    def print_body(self, out: AsmPrinter) -> str:
        raise NotImplementedError

    @classmethod
    def from_text(cls, body: str, aliases: Aliases = ()) -> DialectSymbol:
        """The instance of a declared class that has this body."""
        raise NotImplementedError

    @classmethod
    def _declared(cls, name: str, body: str, aliases: Aliases) -> DialectSymbol | None:
        """The instance with this text, if a class declares it."""
        if "." not in name and (inner := re.fullmatch(MNEMONIC_AND_BODY, body)):
            name, body = f"{name}.{inner[1]}", body[inner.end(1) : -1].rstrip()
        dialect = find_dialect(name.partition(".")[0])
        declared = None if dialect is None else dialect.find_attribute(cls.sigil + name)
        return None if declared is None else declared.from_text(body, aliases)

    @classmethod
    def with_body(cls, name: str, body: str) -> str:
        """`#gpu.thread<x>`, or `#gpu<dim x>` for a body that has no brackets."""
        if body[:1] in ("", "<"):
            return f"{cls.sigil}{name}{body}"
        dialect, _, mnemonic = name.partition(".")
        return f"{cls.sigil}{dialect}<{mnemonic}{body}>"

    def print(self, out: AsmPrinter) -> str:
        return self.with_body(self.name, self.print_body(out))


class DialectAttr(DialectSymbol):
    """The base of dialects' attributes. Calling it gives the one with this name and text."""

    __slots__ = ()
    __match_args__: ClassVar[tuple[str, ...]] = ("name", "body", "type", "aliases")
    sigil = "#"
    type: Type | None = None

    def __new__(
        cls, name: str, body: str = "", type: Type | None = None, aliases: Aliases = ()
    ) -> Self:
        made = cls._declared(name, body, aliases)
        return cast(Self, made or OpaqueAttr(name, body, type, aliases))


class DialectType(DialectSymbol, Type):
    """The base of dialects' types. Calling it gives the one with this name and text."""

    __slots__ = ()
    __match_args__: ClassVar[tuple[str, ...]] = ("name", "body", "aliases")
    sigil = "!"

    def __new__(cls, name: str, body: str = "", aliases: Aliases = ()) -> Self:
        made = cls._declared(name, body, aliases)
        return cast(Self, made or OpaqueType(name, body, aliases))

    def representation(self) -> Type | None:
        """The builtin type whose values stand for this type's when a program is run."""
        return None


def _print_text(text: str, aliases: Aliases, out: AsmPrinter) -> str:
    if not aliases:
        return text
    names = {name: out.named_alias(name, value) for name, value in aliases}
    return re.sub(ALIAS_OR_STRING, lambda found: names.get(found[0], found[0]), text)


class OpaqueAttr(DialectAttr):
    """An attribute that no class declares, kept as it was written."""

    __slots__ = __match_args__ = ("name", "text", "type", "aliases")
    text: str

    def __new__(
        cls, name: str, text: str = "", type: Type | None = None, aliases: Aliases = ()
    ) -> Self:
        return cls.intern(name, text, type, aliases)

    @property
    def body(self) -> str:
        return self.text

    def print_body(self, out: AsmPrinter) -> str:
        return _print_text(self.text, self.aliases, out)

    def print(self, out: AsmPrinter) -> str:
        text = super().print(out)
        return text if self.type is None else f"{text} : {out.attribute(self.type)}"


class OpaqueType(DialectType):
    """A type that no class declares, kept as it was written."""

    __slots__ = __match_args__ = ("name", "text", "aliases")
    text: str

    def __new__(cls, name: str, text: str = "", aliases: Aliases = ()) -> Self:
        return cls.intern(name, text, aliases)

    @property
    def body(self) -> str:
        return self.text

    def print_body(self, out: AsmPrinter) -> str:
        return _print_text(self.text, self.aliases, out)
