"""The parts of a declarative op format. Each one can parse and print itself."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pyqopt import ir
from pyqopt.ir import Op, Value
from pyqopt.ir.schema import Field, as_list
from pyqopt.syntax.codecs import FLAG, SpelledCodec

if TYPE_CHECKING:
    from pyqopt.syntax.parser import Parser
    from pyqopt.syntax.printer import Printer


class Parsed:
    """What has been read of one op. Fields hold lists, whatever their arity."""

    __slots__ = ("attributes", "entries", "properties", "types")

    def __init__(self) -> None:
        self.entries: dict[Field, list[Any]] = {}
        self.types: dict[Field, list[ir.Type]] = {}
        self.properties: dict[str, ir.Attribute] = {}
        self.attributes: dict[str, ir.Attribute] = {}


class Element:
    space = ""
    """What is printed before it."""

    def parse(self, p: Parser, parsed: Parsed) -> None:
        raise NotImplementedError

    def print(self, op: Op, out: Printer) -> str:
        raise NotImplementedError

    def is_next(self, p: Parser) -> bool:
        """Whether the optional group that this element begins is there."""
        raise NotImplementedError


class Literal(Element):
    """A keyword or mark; with an empty `text`, only white space."""

    def __init__(self, text: str) -> None:
        self.text = text

    def parse(self, p: Parser, parsed: Parsed) -> None:
        if p.tokens[p.pos] == self.text:
            p.pos += bool(self.text)
        elif self.text:
            p.expect(self.text)

    def print(self, op: Op, out: Printer) -> str:
        return self.text

    def is_next(self, p: Parser) -> bool:
        return p.tokens[p.pos] == self.text


class FieldElement(Element):
    def __init__(self, field: Field) -> None:
        self.field = field
        self.name = field.name
        self.arity = field.arity

    def held(self, op: Op) -> list[Any]:
        return as_list(self.field, getattr(op, self.name))

    def is_present(self, op: Op) -> bool:
        return bool(self.held(op))


class OperandElement(FieldElement):
    def parse(self, p: Parser, parsed: Parsed) -> None:
        if self.arity == "many":
            parsed.entries[self.field] = p.operands()
        elif self.arity == "one" or p.at_operand:
            parsed.entries[self.field] = [p.operand()]

    def print(self, op: Op, out: Printer) -> str:
        if self.arity == "one":
            return out.value(getattr(op, self.name))
        return out.values(self.held(op))

    def is_next(self, p: Parser) -> bool:
        return p.at_operand


class TypeElement(FieldElement):
    """`type($field)`."""

    def parse(self, p: Parser, parsed: Parsed) -> None:
        if self.arity == "one" or p.at_type:
            parsed.types[self.field] = p.types() if self.arity == "many" else [p.type()]
        else:
            parsed.types[self.field] = []

    def print(self, op: Op, out: Printer) -> str:
        if self.arity == "one":
            return out.type_of(getattr(op, self.name))
        return out.types_of(self.held(op))

    def is_next(self, p: Parser) -> bool:
        return p.at_type


class FunctionalType(Element):
    """`functional-type(...)`, over all the operands or results, or one field of each."""

    def __init__(self, inputs: Sequence[Field], results: Sequence[Field]) -> None:
        self.sides = inputs, results

    def parse(self, p: Parser, parsed: Parsed) -> None:
        start = p.pos
        type = p.type_of(ir.FunctionType)
        for fields, types in zip(self.sides, (type.inputs, type.results), strict=True):
            rest, surplus = list(types), len(types) - len(fields)
            for field in fields:
                if field.kind == "operand":
                    count = len(parsed.entries.get(field, ()))
                else:
                    count = 1 if field.arity == "one" else max(surplus + 1, 0)
                if count > len(rest):
                    raise p.error("the function type has too few types for this op", start)
                parsed.types[field], rest = rest[:count], rest[count:]
            if rest:
                raise p.error("the function type has too many types for this op", start)

    def print(self, op: Op, out: Printer) -> str:
        inputs, results = (
            [value for field in fields for value in as_list(field, getattr(op, field.name))]
            for fields in self.sides
        )
        return out.function_type(inputs, results)


class PropertyElement(FieldElement):
    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self.key = field.key
        self.default = field.default_attribute if field.codec is not FLAG else None
        self.spelled = field.codec if isinstance(field.codec, SpelledCodec) else None

    def parse(self, p: Parser, parsed: Parsed) -> None:
        if self.spelled is not None:
            parsed.properties[self.key] = self.spelled.encode(self.spelled.parse(p))
        else:
            parsed.properties[self.key] = ir.UNIT if self.field.codec is FLAG else p.attribute()

    def print(self, op: Op, out: Printer) -> str:
        if self.spelled is not None:
            return self.spelled.print(getattr(op, self.name), out)
        if self.field.codec is FLAG:
            return ""
        return out.attribute(op.properties.get(self.key) or self.default or ir.UNIT)

    def is_present(self, op: Op) -> bool:
        return op.properties.get(self.key, self.default) is not self.default

    def is_next(self, p: Parser) -> bool:
        if self.spelled is not None:
            return self.spelled.is_next(p)
        return p.at_type or p.token[:1] in ("[", "#", '"') or p.kind == "attribute"


class MixedList(Element):
    """`mixed($values, $statics)`: `[%i, 4]`, where DYNAMIC in `statics` stands for a value."""

    def __init__(self, values: Field, statics: Field, brackets: str) -> None:
        self.values = values
        self.statics = statics
        self.brackets = brackets

    def parse(self, p: Parser, parsed: Parsed) -> None:
        start = p.pos
        items = p.mixed(self.brackets)
        if ir.DYNAMIC in items:
            raise p.error("this integer is reserved for dynamic entries", start)
        values, statics = split_mixed(items)
        parsed.entries[self.values] = values
        parsed.properties[self.statics.key] = self.statics.codec.encode(statics)

    def print(self, op: Op, out: Printer) -> str:
        items = join_mixed(getattr(op, self.values.name), getattr(op, self.statics.name))
        return f"{self.brackets[0]}{out.mixed(items)}{self.brackets[1]}"


def split_mixed(items: Sequence[Value | int]) -> tuple[list[Value], tuple[int, ...]]:
    """The operands and the static array that store a list of values and integers."""
    values = [item for item in items if not isinstance(item, int)]
    return values, tuple([item if isinstance(item, int) else ir.DYNAMIC for item in items])


def join_mixed(values: Sequence[Value], statics: Sequence[int]) -> list[Value | int]:
    remaining = iter(values)
    return [next(remaining) if item == ir.DYNAMIC else item for item in statics]


class RegionElement(FieldElement):
    def __init__(self, field: Field, terminator: str | None) -> None:
        super().__init__(field)
        self.terminator = terminator

    def parse(self, p: Parser, parsed: Parsed) -> None:
        terminator = ir.op_class(self.terminator) if self.terminator else None
        if self.arity == "one":
            parsed.entries[self.field] = [p.region((), terminator)]
        elif p.token == "{":
            parsed.entries[self.field] = p.separated(lambda: p.region((), terminator))

    def print(self, op: Op, out: Printer) -> str:
        return ", ".join(
            out.region(region, terminator=self._shows_terminator(region))
            for region in self.held(op)
        )

    def _shows_terminator(self, region: ir.Region) -> bool:
        last = region.block.last if region.blocks else None
        return not self.terminator or last is None or bool(last.operands or last.results)

    def is_present(self, op: Op) -> bool:
        return any(region.blocks for region in self.held(op))

    def is_next(self, p: Parser) -> bool:
        return p.token == "{"


class SuccessorElement(FieldElement):
    def parse(self, p: Parser, parsed: Parsed) -> None:
        many = self.arity == "many"
        parsed.entries[self.field] = p.separated(p.successor) if many else [p.successor()]

    def print(self, op: Op, out: Printer) -> str:
        return ", ".join(map(out.successor, self.held(op)))


class AttrDict(Element):
    """`attr-dict`: all that the rest of the format does not show."""

    def __init__(self, keyword: bool) -> None:
        self.keyword = keyword
        self.shown: set[str] = set()
        self.defaults: dict[str, ir.Attribute] = {}

    def parse(self, p: Parser, parsed: Parsed) -> None:
        if self.keyword:
            parsed.attributes = p.attr_dict_with_keyword()
        elif p.tokens[p.pos] == "{":
            parsed.attributes = p.attr_dict()

    def print(self, op: Op, out: Printer) -> str:
        if not op.attributes and self.shown.issuperset(op.properties):
            return ""
        at_default = [
            key for key, value in self.defaults.items() if op.properties.get(key) is value
        ]
        return out.attr_dict(op, self.shown.union(at_default), keyword=self.keyword)


class OptionalGroup(Element):
    """`(then)?` or `(then):(otherwise)?`. The field marked `^` decides which is printed."""

    def __init__(self, anchor: FieldElement, then: list[Element], otherwise: list[Element]) -> None:
        self.anchor = anchor
        self.then = then
        self.otherwise = otherwise
        self.head = next(e for e in then if not isinstance(e, Literal) or e.text)

    def parse(self, p: Parser, parsed: Parsed) -> None:
        for element in self.then if self.head.is_next(p) else self.otherwise:
            element.parse(p, parsed)

    def print(self, op: Op, out: Printer) -> str:
        elements = self.then if self.anchor.is_present(op) else self.otherwise
        return print_elements(elements, op, out) if elements else ""


def print_elements(elements: list[Element], op: Op, out: Printer) -> str:
    text = ""
    for element in elements:
        text += element.space + element.print(op, out)
    return text
