"""Prints IR. Every method returns text; an op's custom syntax is made of these pieces."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, Final

from pyqopt import ir
from pyqopt.ir import Attribute, Block, Op, Region, Type, Value, registry
from pyqopt.ir.core import op_printers
from pyqopt.ir.types import print_result_types
from pyqopt.ir.unknown import RAW_PROPERTIES
from pyqopt.syntax.aliases import AliasingPrinter
from pyqopt.syntax.errors import NoCustomForm
from pyqopt.syntax.formats import printer_for
from pyqopt.syntax.metadata import print_metadata
from pyqopt.syntax.naming import Names
from pyqopt.syntax.options import LATEST_VERSION, PrintOptions

if TYPE_CHECKING:
    from pyqopt.syntax.for_people import ValueUsers

_UNKNOWN_VALUE: Final = "<<UNKNOWN SSA VALUE>>"
_LONG_REGION: Final = 1 << 13
"""Each op copies the text of its regions, so one of more characters is set aside."""


class Printer(AliasingPrinter):
    """Ask for pieces in the order in which they appear: aliases are numbered as they are met."""

    def __init__(self, root: Op, options: PrintOptions, start: tuple[int, int] = (0, 0)) -> None:
        super().__init__(options)
        self.names = Names(root, options, start)
        self._value_names = self.names.values
        self._users: ValueUsers | None = None
        if options.value_users:
            from pyqopt.syntax import for_people

            self._users = for_people.ValueUsers(root, self.names)
        self._indent = ""
        self._default_dialect = "builtin"
        self._custom: dict[type[Op], Callable[[Op, Printer], str] | None] = {}
        self._quoted: dict[str, str] = {}
        self._property_texts: dict[tuple[object, ...], str] = {}

    # Values and types.

    def value(self, value: Value) -> str:
        return self._value_names.get(value, _UNKNOWN_VALUE)

    def values(self, values: Iterable[Value]) -> str:
        return ", ".join([self.value(value) for value in values])

    def type_of(self, value: Value) -> str:
        return self._texts.get(value.type) or self.attribute(value.type)

    def types_of(self, values: Iterable[Value]) -> str:
        return ", ".join([self.type_of(value) for value in values])

    def typed_operands(self, values: Sequence[Value]) -> str:
        """`%a, %b : type, type`, or nothing."""
        return f"{self.values(values)} : {self.types_of(values)}" if values else ""

    def arrow_types(self, types: Sequence[Type]) -> str:
        """` -> type`, ` -> (type, type)`, or nothing."""
        return f" -> {print_result_types(types, self)}" if types else ""

    def function_type(self, operands: Iterable[Value], results: Sequence[Value]) -> str:
        inputs = self.types_of(operands) if operands else ""
        if len(results) == 1 and not isinstance(results[0].type, ir.FunctionType):
            return f"({inputs}) -> {self.type_of(results[0])}"
        return f"({inputs}) -> ({self.types_of(results)})"

    def mixed(self, items: Iterable[Value | int]) -> str:
        """`%i, 4`, without brackets."""
        return ", ".join([str(i) if isinstance(i, int) else self.value(i) for i in items])

    def affine_exprs(self, map: ir.AffineMap, operands: Sequence[Value]) -> list[str]:
        """A map's results with its operands in place, as in `%i + symbol(%n)`."""
        dims = [self.value(operand) for operand in operands[: map.num_dims]]
        symbols = [f"symbol({self.value(operand)})" for operand in operands[map.num_dims :]]
        return [result.print(dims, symbols) for result in map.results]

    # Attributes.

    def attr_dict(self, op: Op, elided: Collection[str] = (), *, keyword: bool = False) -> str:
        """` {a = 1}`: the op's properties and attributes, less `elided` and stored defaults."""
        entries = op.attributes
        if elided and entries:
            entries = {key: value for key, value in entries.items() if key not in elided}
        for key, value in op.properties.items():
            if key not in elided and op.schema.stored_defaults.get(key) is not value:
                entries = {**entries, key: value}
        if not entries:
            return ""
        return " attributes" * keyword + self.dictionary(entries)

    def dictionary(self, entries: Mapping[str, Attribute]) -> str:
        """` {a = 1}`, or nothing."""
        texts = [self.entry(key, entries[key]) for key in sorted(entries)]
        return f" {{{', '.join(texts)}}}" if texts else ""

    # Blocks and regions.

    @property
    def newline(self) -> str:
        """A line break, and the indentation of the current op."""
        return "\n" + self._indent

    def indented(self, print: Callable[[], str]) -> str:
        """Run `print` two columns further in."""
        outer, self._indent = self._indent, self._indent + "  "
        text = print()
        self._indent = outer
        return text

    def successor(self, block: Block) -> str:
        return self.names.blocks.get(block, "^INVALIDBLOCK")

    def argument(
        self, value: Value, attributes: Mapping[str, Attribute] | None = None, typed: bool = True
    ) -> str:
        """`%name: type`, with the attributes, and the location if locations are printed."""
        text = f"{self.value(value)}: {self.type_of(value)}" if typed else self.value(value)
        if attributes:
            text += f" {self.without_new_aliases(ir.DictionaryAttr(attributes))}"
        if self.options.debug_info and self.options.pretty_debug_info:
            text += self._pretty(value.loc)
        elif self.options.debug_info:
            location = value.loc.resolve()
            self.attribute(location)
            text += f" {location.print(self)}"
        return text

    def _pretty(self, location: ir.Location) -> str:
        from pyqopt.syntax.for_people import pretty_location

        return f" {pretty_location(location.resolve(), self)}"

    def assignments(self, arguments: Iterable[Value], operands: Iterable[Value]) -> str:
        """`%argument = %operand, ...`, without brackets."""
        pairs = zip(arguments, operands, strict=False)
        return ", ".join([f"{self.value(left)} = {self.value(right)}" for left, right in pairs])

    def region(
        self,
        region: Region,
        *,
        entry_arguments: bool = True,
        terminator: bool = True,
        empty_block: bool = False,
    ) -> str:
        """`{...}`. The flags choose whether these parts of the entry block are shown."""
        if self.options.skip_regions:
            return "{...}"
        outer_indent, outer_dialect = self._indent, self._default_dialect
        self._indent = indent = outer_indent + "  "
        self._default_dialect = region.parent.default_dialect if region.parent else ""
        lines = ["{"]
        predecessors = region.predecessors() if len(region.blocks) > 1 else {}
        for block in region.blocks:
            op, end = block.first, None
            if block is not region.blocks[0]:
                label = self._label(block) + self._predecessors(predecessors[block])
                lines.append(outer_indent + label)
            else:
                if (entry_arguments and block.arguments) or (empty_block and op is None):
                    lines.append(outer_indent + self._label(block))
                if not terminator and block.is_terminated and not block.terminator.attributes:
                    end = block.last
            if self._users is not None:
                lines += [indent + self._users.of_argument(each) for each in block.arguments]
            while op is not None and op is not end:
                lines.append(indent + self.op(op))
                op = op.next
        lines.append(outer_indent + "}")
        self._indent, self._default_dialect = outer_indent, outer_dialect
        text = "\n".join(lines)
        return self.set_aside(text) if len(text) > _LONG_REGION else text

    def _label(self, block: Block) -> str:
        arguments = ", ".join([self.argument(argument) for argument in block.arguments])
        return (
            f"{self.successor(block)}({arguments}):" if arguments else f"{self.successor(block)}:"
        )

    def _predecessors(self, blocks: list[Block]) -> str:
        names = ", ".join(self.successor(block) for block in blocks)
        if len(blocks) == 1:
            return f"  // pred: {names}"
        return f"  // {len(blocks)} preds: {names}" if blocks else "  // no predecessors"

    # Ops.

    def op(self, op: Op) -> str:
        location = ""
        if self.options.debug_info and self.options.pretty_debug_info:
            location = self._pretty(op.loc)
        elif self.options.debug_info:
            location = self.trailing_location(op.loc)
        if self._users is not None:
            location += self._users.of_op(op)
        op_class = type(op)
        try:
            custom = self._custom[op_class]
        except KeyError:
            custom = None if self.options.generic else printer_for(op_class)
            self._custom[op_class] = custom
        # Custom syntax would turn an undeclared property into a discardable attribute.
        if custom is None or (
            op.properties and not op.properties.keys() <= op.schema.properties.keys()
        ):
            text = self.generic(op)
        else:
            name = op.name
            if op.dialect == self._default_dialect and name.count(".") == 1:
                name = name[len(op.dialect) + 1 :]
            try:
                text = name + custom(op, self)
            except NoCustomForm:
                text = self.generic(op)
        results = op.results
        if len(results) == 1:
            return f"{self._value_names[results[0]]} = {text}{location}"
        return f"{self.names.definitions[op]} = {text}{location}" if results else text + location

    def generic(self, op: Op) -> str:
        # mlir-opt numbers aliases in this order, which is not the order of the text.
        regions = successors = ""
        if op.regions:
            regions = f" ({', '.join([self.region(r, empty_block=True) for r in op.regions])})"
        type = self.function_type(op.operands, op.results)
        if op.attributes and op.properties and op.is_registered:
            self.dictionary({**op.properties, **op.attributes})
        properties = self._properties(op) if op.properties or op.segments else ""
        if op.successors:
            successors = f"[{', '.join(map(self.successor, op.successors))}]"
        name = self._quoted.get(op.name) or self._quoted.setdefault(op.name, ir.quote(op.name))
        operands = self.values(op.operands) if op.operands else ""
        attributes = self.dictionary(op.attributes) if op.attributes else ""
        return f"{name}({operands}){successors}{properties}{regions}{attributes} : {type}"

    def _properties(self, op: Op) -> str:
        properties = op.properties
        if not op.is_registered and not registry.is_known_dialect(op.dialect):
            whole = properties.get(RAW_PROPERTIES) or ir.DictionaryAttr(properties)
            return f" <{self.without_new_aliases(whole)}>"
        parts: list[object] = [op.segments]
        for name, value in properties.items():
            parts.append(name)
            parts.append(value)
        key = tuple(parts)
        text = self._property_texts.get(key)
        if text is None:
            if op.segments:
                sizes = ir.DenseArrayAttr.intern(op.segments, ir.I32)
                properties = {**properties, "operandSegmentSizes": sizes}
            raw = properties.get(RAW_PROPERTIES)
            inner = self.attribute(raw) if raw else self.dictionary(properties)[1:]
            text = self._property_texts[key] = f" <{inner}>"
        return text

    def file(self, root: Op, end: str = "") -> Iterator[str]:
        """The pieces of a whole file: aliases, the op and its resources."""
        body = self.op(root)
        if self.settle_aliases():
            self._property_texts.clear()
            body = self.op(root)
        before, after = self.alias_definitions()
        metadata = print_metadata(root, self.resources, self, self.options.elide_resources_above)
        return chain.from_iterable(map(self.pieces, (before, body, "\n", after, metadata, end)))


def print_pieces(root: Op, options: PrintOptions, end: str = "") -> Iterator[str]:
    """The pieces of a whole file. Raises `Diagnostic` at an op that `options.version` lacks."""
    if options.version == LATEST_VERSION:
        return Printer(root, options).file(root, end)
    from pyqopt.syntax.downgrading import downgraded

    with downgraded(root, options) as copy:
        pieces = Printer(copy, options).file(copy, end)
    return pieces


def print_ir(root: Op, options: PrintOptions | None = None, **flags: Any) -> str:
    """The text of an op and all inside it. `flags` are the arguments of `PrintOptions`."""
    return "".join(print_pieces(root, options or PrintOptions(**flags)))


op_printers.append(lambda op: print_ir(op, local_scope=True).rstrip())
