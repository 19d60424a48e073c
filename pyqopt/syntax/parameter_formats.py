"""Compiles the `syntax` of a declared type or attribute into its parser and printer."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from pyqopt.ir.asm_printer import AsmPrinter
from pyqopt.ir.fields import REQUIRED
from pyqopt.syntax.codecs import INT, ValueSyntax
from pyqopt.syntax.format_language import Directive, Node, SyntaxString
from pyqopt.syntax.parser import Parser
from pyqopt.syntax.value_syntax import syntax_for

if TYPE_CHECKING:
    from pyqopt.syntax.definitions import Definition

_DIRECTIVES = ("custom", "params", "qualified", "struct")

Values = dict[str, object]


class _Element:
    space = ""

    def parse(self, p: Parser, values: Values) -> None:
        raise NotImplementedError

    def print(self, subject: Definition, out: AsmPrinter) -> str:
        raise NotImplementedError

    def is_next(self, p: Parser) -> bool:
        raise NotImplementedError

    def is_present(self, subject: Definition) -> bool:
        return True


class _Literal(_Element):
    def __init__(self, text: str) -> None:
        self.text = text

    def parse(self, p: Parser, values: Values) -> None:
        if self.text and not (self.text == "x" and p.accept_x()):
            p.expect(self.text)

    def print(self, subject: Definition, out: AsmPrinter) -> str:
        return self.text

    def is_next(self, p: Parser) -> bool:
        return p.token == self.text


class _Parameter(_Element):
    def __init__(self, name: str, syntax: ValueSyntax, default: object) -> None:
        self.name = name
        self.syntax = syntax
        self.default = default
        self.is_before_x = False

    def parse(self, p: Parser, values: Values) -> None:
        is_zero = self.is_before_x and p.accept_zero_before_x()
        values[self.name] = 0 if is_zero else self.syntax.parse(p)

    def print(self, subject: Definition, out: AsmPrinter) -> str:
        return self.syntax.print(getattr(subject, self.name), out)

    def is_next(self, p: Parser) -> bool:
        return self.syntax.is_next(p)

    def is_present(self, subject: Definition) -> bool:
        return bool(getattr(subject, self.name) != self.default)


class _Struct(_Element):
    """`struct($a, $b)`: `a = 1, b = 2`, read in any order and printed without the defaults."""

    def __init__(self, entries: Sequence[_Parameter]) -> None:
        self.entries = {entry.name: entry for entry in entries}

    def parse(self, p: Parser, values: Values) -> None:
        def parse_entry() -> None:
            key = p.keyword(*self.entries)
            if key in values:
                raise p.error(f"duplicate struct parameter name: {key}", p.pos - 1)
            p.expect("=")
            self.entries[key].parse(p, values)

        if p.at_keyword:
            p.separated(parse_entry)
        for key, entry in self.entries.items():
            if entry.default is REQUIRED and key not in values:
                raise p.error(f"struct is missing required parameter: {key}")

    def print(self, subject: Definition, out: AsmPrinter) -> str:
        shown = [entry for entry in self.entries.values() if entry.is_present(subject)]
        return ", ".join(f"{entry.name} = {entry.print(subject, out)}" for entry in shown)

    def is_next(self, p: Parser) -> bool:
        return p.token in self.entries

    def is_present(self, subject: Definition) -> bool:
        return any(entry.is_present(subject) for entry in self.entries.values())


class _Custom(_Element):
    def __init__(
        self, helper: Directive, names: list[str], refs: list[str], owner: type[Definition]
    ) -> None:
        self.helper = helper
        self.names = names
        self.refs = refs
        self.defaults = {name: owner.parameters[name].default for name in names}

    def parse(self, p: Parser, values: Values) -> None:
        parsed = self.helper.parse(p, *[values.get(key, self.defaults[key]) for key in self.refs])
        own = [name for name in self.names if name not in self.refs]
        each = parsed if len(own) > 1 and isinstance(parsed, tuple) else [parsed]
        values.update(zip(own, each, strict=True))

    def print(self, subject: Definition, out: AsmPrinter) -> str:
        return self.helper.print(out, *[getattr(subject, name) for name in self.names])

    def is_next(self, p: Parser) -> bool:
        return self.helper.is_next(p)

    def is_present(self, subject: Definition) -> bool:
        return any(getattr(subject, key) != default for key, default in self.defaults.items())


class _Group(_Element):
    def __init__(self, anchor: _Element, then: list[_Element], otherwise: list[_Element]) -> None:
        self.anchor = anchor
        self.then = then
        self.otherwise = otherwise
        self.head = next(each for each in then if not isinstance(each, _Literal) or each.text)

    def parse(self, p: Parser, values: Values) -> None:
        for element in self.then if self.head.is_next(p) else self.otherwise:
            element.parse(p, values)

    def print(self, subject: Definition, out: AsmPrinter) -> str:
        return _print(
            self.then if self.anchor.is_present(subject) else self.otherwise, subject, out
        )


def _print(elements: list[_Element], subject: Definition, out: AsmPrinter) -> str:
    return "".join(element.space + element.print(subject, out) for element in elements)


def _required(elements: list[_Element]) -> set[str]:
    parameters = [each for each in elements if isinstance(each, _Parameter)]
    return {each.name for each in parameters if each.default is REQUIRED}


class ParameterFormat:
    """The syntax of one declared class."""

    def __init__(self, owner: type[Definition]) -> None:
        self._owner = owner
        self._syntax = SyntaxString(owner, owner.sigil + owner.name, owner.syntax)
        self._shown: set[str] = set()
        self._elements = self._sequence(self._syntax.nodes)
        for name in owner.parameters:
            if name not in self._shown:
                raise self._syntax.error(f"the parameter '{name}' is not shown")

    def parse(self, p: Parser) -> Values:
        values: Values = {}
        for element in self._elements:
            element.parse(p, values)
        return values

    def print(self, subject: Definition, out: AsmPrinter) -> str:
        return _print(self._elements, subject, out)

    def _sequence(self, nodes: Sequence[Node]) -> list[_Element]:
        elements = [self._element(each) for node in nodes for each in self._expanded(node, True)]
        shown = [each for each in elements if not isinstance(each, _Literal) or each.text]
        for first, second in pairwise(shown):
            if isinstance(first, _Parameter) and isinstance(second, _Literal):
                first.is_before_x = first.syntax is INT and second.text == "x"
        return elements

    def _expanded(self, node: Node, with_commas: bool) -> list[Node]:
        """`params` stands for all the parameters."""
        if not node.is_directive("params"):
            return [node]
        comma = [Node("literal", ",")] * with_commas
        nodes = [
            each for name in self._owner.parameters for each in (*comma, Node("variable", name))
        ]
        return nodes[len(comma) :]

    def _element(self, node: Node) -> _Element:
        element: _Element
        if node.kind == "group":
            then, otherwise = map(self._sequence, node.parts)
            for name in sorted(_required(then) ^ _required(otherwise)):
                raise self._syntax.error(f"'{name}' is in an optional group, so needs a default")
            pairs = zip(node.parts[0], then, strict=False)
            return _Group(next(each for part, each in pairs if part.is_anchor), then, otherwise)
        if node.kind == "literal":
            element = _Literal(node.text.strip())
            element.space = self._syntax.space_before_literal(node.text)
            return element
        arguments = self._syntax.arguments(node, 0, len(node.parts))
        if node.is_directive("struct"):
            entries = [each for argument in arguments for each in self._expanded(argument, False)]
            element = _Struct([self._parameter(each, in_struct=True) for each in entries])
        elif node.is_directive("custom"):
            refs = [
                self._syntax.arguments(a)[0] if a.is_directive("ref") else None for a in arguments
            ]
            names = [self._name(ref or each) for ref, each in zip(refs, arguments, strict=True)]
            referenced = [ref.text for ref in refs if ref]
            element = _Custom(self._syntax.helper(node), names, referenced, self._owner)
        else:
            element = self._parameter(node, in_struct=False)
        element.space = self._syntax.space_before_value()
        return element

    def _name(self, node: Node) -> str:
        if node.kind == "directive":
            raise self._syntax.unknown_directive(node, _DIRECTIVES)
        if node.kind != "variable" or node.text not in self._owner.parameters:
            raise self._syntax.error(f"'{node.text}' is not a parameter")
        self._shown.add(node.text)
        return node.text

    def _parameter(self, node: Node, in_struct: bool) -> _Parameter:
        is_qualified = node.is_directive("qualified")
        name = self._name(self._syntax.arguments(node)[0] if is_qualified else node)
        declared = self._owner.parameters[name]
        syntax = declared.syntax or syntax_for(declared.annotation, is_qualified, in_struct)
        if syntax is None:
            raise self._syntax.error(
                f"'{name}' needs `parameter(...)` or `custom<...>` to say how it is written"
            )
        return _Parameter(name, syntax, declared.default)
