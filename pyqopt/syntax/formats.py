"""Compiles an op's `syntax` string, on first use, into its parser and printer.

The language is that of MLIR's `assemblyFormat`, spacing rules included; docs/extending.md
lists what is supported.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pyqopt.ir import ImplicitTerminator, Op, Region, Type
from pyqopt.ir.schema import Field
from pyqopt.syntax import format_elements as parts
from pyqopt.syntax.codecs import FLAG
from pyqopt.syntax.format_elements import Element, FieldElement, Parsed

if TYPE_CHECKING:
    from pyqopt.syntax.parser import Parser
    from pyqopt.syntax.printer import Printer

_WORDS = re.compile(r"`[^`]*`|\$?[\w-]+|\S")


class Format:
    """One syntax of one op class. An op with several spellings can make several."""

    def __init__(self, op_class: type[Op], syntax: str) -> None:
        self.op_class = op_class
        self.schema = op_class.schema
        self.elements = _Compiler(op_class, syntax).compile()

    def print(self, op: Op, out: Printer) -> str:
        return parts.print_elements(self.elements, op, out)

    def parse(self, p: Parser) -> Any:
        parsed = Parsed()
        for element in self.elements:
            element.parse(p, parsed)
        schema, entries = self.schema, parsed.entries
        operands, sizes = [], []
        for field in schema.operands:
            values = entries.get(field)
            if values:
                operands += p.resolve_all(values, self._types(p, parsed, field, len(values)))
            elif parsed.types.get(field):
                p.resolve_all([], parsed.types[field])
            sizes.append(len(values) if values else 0)
        types: list[Type] = []
        for field in schema.results:
            types += self._types(p, parsed, field, None)
        regions: list[Region] = []
        for field in schema.regions:
            regions += entries.get(field) or ([Region()] if field.arity == "one" else [])
        successors = [b for f in schema.successors for b in entries[f]] if schema.successors else ()
        segments = tuple(sizes) if schema.is_segmented else ()
        op = self.op_class.create(
            operands, types, parsed.properties, regions or (), successors, segments
        )
        return op.with_attributes(parsed.attributes) if parsed.attributes else op

    def _types(self, p: Parser, parsed: Parsed, field: Field, count: int | None) -> list[Type]:
        """A field's types: as written, else as declared. `count` is known for operands."""
        written = parsed.types.get(field)
        if written is not None:
            return written
        if field.fixed_type is not None:
            return [field.fixed_type] * (count or field.arity == "one")
        if field.kind == "attr":
            attribute = parsed.properties.get(field.key) or parsed.attributes.get(field.key)
            type = getattr(attribute, "type", None)
            if type is None:
                raise p.error(f"expected an attribute with a type for '{field.key}'", p.pos - 1)
            return [type]
        if field.rule is None:
            return []
        source = self.schema.fields[field.rule.source]
        types = self._types(p, parsed, source, None)
        if field.rule.derive:
            if not all(map(source.accepts, types)):
                raise p.error(
                    f"'{source.name}' must be {source.description}, but got '{types[0]}'", p.pos - 1
                )
            types = [field.rule.derive(type) for type in types]
        return types * count if count and source.arity == "one" else types


_formats: dict[type[Op], Format] = {}


def declared_format(op_class: type[Op]) -> Format:
    """The compiled `syntax`; a hand-written `parse` or `print` may fall back on it."""
    if op_class not in _formats:
        assert op_class.syntax is not None, f"'{op_class.name}' declares no syntax"
        _formats[op_class] = Format(op_class, op_class.syntax)
    return _formats[op_class]


def parser_for(op_class: type[Op]) -> Callable[[Parser], Op] | None:
    """The class method `parse` if there is one, else the declared syntax."""
    by_hand: Callable[[Parser], Op] | None = getattr(op_class, "parse", None)
    return by_hand or (None if op_class.syntax is None else declared_format(op_class).parse)


def printer_for(op_class: type[Op]) -> Callable[[Any, Printer], str] | None:
    """The method `print` if there is one, else the declared syntax."""
    by_hand: Callable[[Any, Printer], str] | None = getattr(op_class, "print", None)
    return by_hand or (None if op_class.syntax is None else declared_format(op_class).print)


class _Compiler:
    def __init__(self, op_class: type[Op], syntax: str) -> None:
        self.op_class = op_class
        self.schema = op_class.schema
        self.words = _WORDS.findall(syntax)[::-1]
        self.shown: set[str] = set()
        self.dictionary: parts.AttrDict | None = None
        self.anchor: Element | None = None
        self.wants_space, self.after_mark = True, False

    def compile(self) -> list[Element]:
        elements = self._sequence()
        assert not self.words, f"'{self.op_class.name}': unbalanced ')' in syntax"
        assert self.dictionary is not None, f"'{self.op_class.name}': syntax needs attr-dict"
        self.dictionary.shown = self.shown
        for key, field in self.schema.properties.items():
            if field.codec is not FLAG and (default := field.default_attribute) is not None:
                self.dictionary.defaults[key] = default
        return elements

    def _accept(self, word: str) -> bool:
        return bool(self.words and self.words[-1] == word and self.words.pop())

    def _sequence(self) -> list[Element]:
        elements = []
        while self.words and self.words[-1] != ")":
            elements.append(self._element(self.words.pop()))
            if self._accept("^"):
                self.anchor = elements[-1]
        return elements

    def _arguments(self) -> list[str]:
        return [word for word in iter(self.words.pop, ")") if word not in ("(", ",")]

    def _field(self, word: str) -> Field:
        assert word[1:] in self.schema.fields, f"'{self.op_class.name}' has no field {word}"
        field = self.schema.fields[word[1:]]
        if field.kind == "attr":
            self.shown.add(field.key)
        return field

    def _element(self, word: str) -> Element:
        if word == "(":
            return self._group()
        if word.startswith("`"):
            return self._literal(word[1:-1])
        if word in ("attr-dict", "attr-dict-with-keyword"):
            self.after_mark = False
            self.dictionary = parts.AttrDict(keyword=word != "attr-dict")
            return self.dictionary
        element = self._variable(self._field(word)) if word[0] == "$" else self._directive(word)
        if not (isinstance(element, parts.PropertyElement) and element.field.codec is FLAG):
            element.space = " " if self.wants_space or not self.after_mark else ""
            self.wants_space, self.after_mark = True, False
        return element

    def _group(self) -> Element:
        then = self._sequence()
        anchor, otherwise = self.anchor, []
        assert isinstance(anchor, FieldElement) and self._accept(")"), (
            "a group needs a field with ^"
        )
        if self._accept(":") and self._accept("("):
            otherwise = self._sequence()
            self._accept(")")
        assert self._accept("?"), f"'{self.op_class.name}': a group must end in '?'"
        return parts.OptionalGroup(anchor, then, otherwise)

    def _literal(self, text: str) -> Element:
        element = parts.Literal(text.strip())
        if not element.text:
            element.space, self.wants_space, self.after_mark = text, False, not text
            return element
        tight = ">)}]," if self.after_mark else "<>(){}[],"
        element.space = " " if self.wants_space and (len(text) > 1 or text not in tight) else ""
        self.wants_space = len(text) > 1 or text not in "<({["
        self.after_mark = not text[0].isalpha() and text[0] != "_"
        return element

    def _variable(self, field: Field) -> Element:
        if field.kind == "region":
            traits = self.op_class.traits
            implicit = [t.terminator for t in traits if isinstance(t, ImplicitTerminator)]
            return parts.RegionElement(field, next(iter(implicit), None))
        if field.kind == "attr":
            return parts.PropertyElement(field)
        assert field.kind != "result", f"'{self.op_class.name}': write type(${field.name})"
        if field.kind == "operand":
            return parts.OperandElement(field)
        return parts.SuccessorElement(field)

    def _directive(self, name: str) -> Element:
        arguments = self._arguments()
        if name == "type":
            return parts.TypeElement(self._field(arguments[0]))
        if name == "mixed":
            brackets = arguments[2][1:-1] if len(arguments) > 2 else "[]"
            return parts.MixedList(self._field(arguments[0]), self._field(arguments[1]), brackets)
        assert name == "functional-type", f"'{self.op_class.name}': unknown directive {name}"
        everything = {"operands": self.schema.operands, "results": self.schema.results}
        inputs, results = (
            everything[word] if word in everything else [self._field(word)] for word in arguments
        )
        return parts.FunctionalType(inputs, results)
