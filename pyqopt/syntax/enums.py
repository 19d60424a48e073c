"""The one helper for a dialect's enumerations and sets of flags."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from pyqopt.ir import Attribute, DialectAttr
from pyqopt.ir.asm_printer import AsmPrinter
from pyqopt.ir.dialect import dialect_for
from pyqopt.syntax.codecs import SyntaxCodec, ValueSyntax
from pyqopt.syntax.definitions import AttrDef, parameter
from pyqopt.syntax.parser import Parser
from pyqopt.syntax.value_syntax import Keyword, Nested


class EnumAttr(AttrDef):
    """The base of the classes that `DialectEnum` declares."""

    value: str | frozenset[str]
    syntax = "`<` $value `>`"
    cases: ClassVar[tuple[str, ...]]

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        # No module has the class under its name.
        return DialectAttr, (self.name, self.body)


class _Flags(ValueSyntax):
    def __init__(self, cases: Sequence[str], everything: str, separator: str) -> None:
        self.cases = cases
        self.separator = separator
        self.groups = {"none": frozenset[str]()}
        if everything:
            self.groups[everything] = frozenset(cases)
        self.group_names = {flags: word for word, flags in self.groups.items()}
        self.word = Keyword([*cases, *self.groups])

    def parse(self, p: Parser) -> frozenset[str]:
        words = [self.word.parse(p)]
        while p.accept(self.separator.strip()):
            words.append(self.word.parse(p))
        return frozenset(flag for word in words for flag in self.groups.get(word, [word]))

    def print(self, value: frozenset[str], out: AsmPrinter) -> str:
        listed = (case for case in self.cases if case in value)
        return self.group_names.get(value) or self.separator.join(listed)


def _declaring_module() -> str:
    """The module that called `DialectEnum` or a subclass, found as `namedtuple` finds it."""
    frame = sys._getframe(1)
    while frame.f_back and isinstance(frame.f_locals.get("self"), DialectEnum):
        frame = frame.f_back
    return str(frame.f_globals.get("__name__"))


class DialectEnum(SyntaxCodec):
    """Declares `#dialect.name<word>` as the class `attribute`, and is the codec of its fields.

    With a `separator`, the attribute holds a frozenset of flags: `none` is the empty one, and
    `everything` names the full one. `syntax` is what follows the name; with "$value", the
    attribute is `#dialect<name word>`.
    """

    def __init__(
        self,
        name: str,
        cases: Sequence[str],
        everything: str = "",
        separator: str = "",
        syntax: str = EnumAttr.syntax,
    ) -> None:
        self.name = name
        self.cases = tuple(cases)
        self.description = f"#{name} attribute"
        self._is_flags = bool(separator)
        words: ValueSyntax
        words = _Flags(self.cases, everything, separator) if separator else Keyword(self.cases)
        members = {
            "__annotations__": {"value": frozenset[str] if separator else str},
            "__doc__": f"{'Any' if separator else 'One'} of: {', '.join(self.cases)}.",
            "value": parameter(words),
            "syntax": syntax,
            "cases": self.cases,
            "__module__": _declaring_module(),
        }
        title = name.partition(".")[2].title().replace("_", "")
        self.attribute: type[EnumAttr] = self._of_ours(str(members["__module__"])) or type(
            title, (EnumAttr,), members, name=name
        )
        self._words: ValueSyntax = words
        self._nested: Nested | None = None if syntax == "$value" else Nested(self.attribute)

    def _of_ours(self, module: str) -> type[EnumAttr] | None:
        """A plug-in may describe an enumeration that pyqopt declares, to get a codec for it."""
        if module.startswith("pyqopt."):
            return None
        found = dialect_for(self.name.partition(".")[0]).find_attribute(f"#{self.name}")
        if found is None or not found.__module__.startswith("pyqopt."):
            return None
        return found if issubclass(found, EnumAttr) and {*self.cases} <= {*found.cases} else None

    @property
    def bare(self) -> "DialectEnum":
        """The same codec, for syntax that has the word alone, without `<` and `>`."""
        codec = object.__new__(DialectEnum)
        vars(codec).update(vars(self), _nested=None)
        return codec

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, self.attribute)

    def encode(self, value: str | Iterable[str]) -> EnumAttr:
        if self._is_flags:
            return self.attribute.intern(frozenset(value))
        if value not in self.cases:
            raise ValueError(f"#{self.name} has no case {value}")
        return self.attribute.intern(value)

    def decode(self, attribute: EnumAttr) -> object:
        return attribute.value

    def is_next(self, p: Parser) -> bool:
        if self._nested is None:
            return p.token in self.cases
        return p.token.startswith(("<", f"#{self.name}<"))

    def parse(self, p: Parser) -> Any:
        return self._words.parse(p) if self._nested is None else self._nested.parse(p).fields[0]

    def print(self, value: str | Iterable[str], out: AsmPrinter) -> str:
        if self._nested is None:
            return self._words.print(value, out)
        return self._nested.print(self.encode(value), out)
