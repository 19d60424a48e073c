"""Attributes and types of dialects. They are held as text, which a dialect decodes on demand."""

from __future__ import annotations

import re
from typing import Self

from pyqopt.ir.interned import Attribute, Type
from pyqopt.ir.registry import alias_stems
from pyqopt.ir.speller import Speller

Aliases = tuple[tuple[str, Attribute], ...]

ALIAS_OR_STRING = r'"(?:[^"\\]|\\.)*"|[#!][\w$.-]+<?'
"""Finds the alias uses in a body, along with what only looks like one."""


def _spell_body(body: str, aliases: Aliases, out: Speller) -> str:
    if not aliases:
        return body
    names = {name: out.named_alias(name, value) for name, value in aliases}
    return re.sub(ALIAS_OR_STRING, lambda found: names.get(found[0], found[0]), body)


class DialectAttr(Attribute):
    """`#gpu.thread<x>`, with name "gpu.thread" and body "<x>".

    `aliases` holds the definitions that the body mentions, so that they are printed again.
    """

    __slots__ = __match_args__ = ("name", "body", "type", "aliases")
    name: str
    body: str
    type: Type | None
    aliases: Aliases

    def __new__(
        cls, name: str, body: str = "", type: Type | None = None, aliases: Aliases = ()
    ) -> Self:
        return cls.intern(name, body, type, aliases)

    def spell(self, out: Speller) -> str:
        text = f"#{self.name}{_spell_body(self.body, self.aliases, out)}"
        return text if self.type is None else f"{text} : {out.attribute(self.type)}"

    def alias_stem(self) -> str | None:
        stem = alias_stems.get(self.name)
        return None if stem is None else stem(self)


class DialectType(Type):
    """`!dma.token`, with name "dma.token" and an empty body."""

    __slots__ = __match_args__ = ("name", "body", "aliases")
    name: str
    body: str
    aliases: Aliases

    def __new__(cls, name: str, body: str = "", aliases: Aliases = ()) -> Self:
        return cls.intern(name, body, aliases)

    def spell(self, out: Speller) -> str:
        return f"!{self.name}{_spell_body(self.body, self.aliases, out)}"
