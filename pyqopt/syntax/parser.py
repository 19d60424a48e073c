"""What an op's custom syntax can ask for: operands, types, attributes, regions and more."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Sequence
from typing import Final, TypeVar

from pyqopt import ir
from pyqopt.ir import Attribute, Block, Location, Op, Region, Type, Value
from pyqopt.ir.core import Metadata
from pyqopt.ir.locations import TokenLoc
from pyqopt.syntax.lexer import TABLES, VALUE_SIGIL, Source
from pyqopt.syntax.options import LATEST_VERSION, Version
from pyqopt.syntax.scope import ScopedReader
from pyqopt.syntax.states import state_of

Kind = TypeVar("Kind")
CustomForm = tuple[str, Callable[["Parser"], Op], str]
"""An op's default dialect, its parser, and its full name if MLIR 22 has it."""
SortedAttributes = tuple[dict[str, Attribute], dict[str, Attribute], tuple[int, ...]]
"""Properties, discardable attributes and operand segments."""

_SAFE_DIGITS: Final = 18
"""A number of fewer digits fits in 64 bits."""
_TYPE_STARTS: Final = frozenset(state_of(TABLES["starts"]["type"][0]).symbols)
"""The kinds of token that a type can begin with."""
_KIND_NAMES: dict[object, str] = {
    ir.TensorType: "builtin.tensor",
    ir.MemRefType: "builtin.memref",
    ir.VectorType: "builtin.vector",
}


class Argument:
    """A block argument that an op's syntax names before the region; set `type` by then."""

    __slots__ = ("attributes", "loc", "token", "type")

    def __init__(self, token: int, type: Type | None, loc: Location) -> None:
        self.token = token
        self.type = type
        self.loc = loc
        self.attributes: dict[str, Attribute] = {}


class Parser(ScopedReader):
    """Each method reads one thing at the current token, or raises a located error."""

    def __init__(self, source: Source, allow_unregistered: bool = False) -> None:
        super().__init__(source, allow_unregistered)
        self.default_dialect = "builtin"
        self.op_name = 0
        """The token that names the op whose custom syntax is being read."""
        self.entry_arguments: Sequence[Argument] = ()
        self.affine_names: dict[str, ir.AffineExpr] = {}
        self.affine_operands: tuple[list[Value], list[Value]] | None = None
        self.generic_classes: dict[str, builtins.type[Op]] = {}
        """The class behind each quoted op name."""
        self.custom_forms: dict[tuple[str, str], CustomForm] = {}
        """What each bare op name meant, by the default dialect and the name."""
        self.sorted_attributes: dict[object, SortedAttributes] = {}
        """By the class, properties and attributes of an op in generic form."""
        self.dictionaries: dict[tuple[str, ...], ir.DictionaryAttr] = {}
        """Each `attr-dict`, by its tokens."""
        self.dialect_symbols: dict[str, Attribute] = {}
        """Each dialect's attribute or type, by its token."""
        self.opaque_symbols: dict[str, Attribute] = {}
        """Each undeclared one of those, by its text without white space and aliases."""
        self.alias_tokens: list[int] = []
        """Where each alias has been defined."""
        self.metadata: Metadata = {}
        self.needs_upgrade = False
        """Whether an op may be as another version of MLIR has it."""
        self.is_older = False
        """Whether an op had a syntax that only versions before 22 have."""
        self.version: Version = LATEST_VERSION
        """The version to believe where the text is valid in several, with different meanings."""

    # Operands.

    @property
    def at_operand(self) -> bool:
        return self.kind == "VALUE_ID"

    def operand(self) -> Value:
        """`%name`. Pass it to `resolve` once its type is known, and do not read that before."""
        value = self.values.get(self.tokens[self.pos])
        if value is None:
            if not self.at_operand:
                raise self.expected("SSA operand")
            value = self.value_at(self.pos)
        self.pos += 1
        return value

    def operands(self) -> list[Value]:
        """Zero or more operands. A comma that something else follows is left unread."""
        tokens, values = self.tokens, []
        if tokens[self.pos][:1] == VALUE_SIGIL:
            values.append(self.operand())
            while tokens[self.pos] == "," and tokens[self.pos + 1][:1] == VALUE_SIGIL:
                self.pos += 1
                values.append(self.operand())
        return values

    def operands_in(self, brackets: str, type: Type | None = None) -> list[Value]:
        """Operands between two `brackets`, such as "[]", resolved to `type` if it is given."""
        self.expect(brackets[0])
        values = self.operands()
        self.expect(brackets[1])
        return values if type is None else self.resolve_all(values, type)

    def resolve_all(self, values: list[Value], types: Sequence[Type] | Type) -> list[Value]:
        """`resolve` each operand to its own type, or all to one."""
        if isinstance(types, list):
            return self.resolve_each(values, types)
        each = [types] * len(values) if isinstance(types, Type) else list(types)
        return self.resolve_each(values, each)

    def resolve_each(self, values: list[Value], types: list[Type]) -> list[Value]:
        if len(values) != len(types):
            raise self.error(
                "number of operands and types do not match: "
                f"got {len(values)} operands and {len(types)} types",
                self.pos - 1,
            )
        for index, value in enumerate(values):
            self.resolve(value, types[index])
        return values

    def typed_operands(self) -> list[Value]:
        """`%a, %b : type, type`, or nothing."""
        values = self.operands()
        if values:
            self.expect(":")
            self.resolve_all(values, self.types())
        return values

    def mixed(self, brackets: str = "[]") -> list[Value | int]:
        """`[%i, 4]`: integers and index operands."""
        self.expect(brackets[0])
        items: list[Value | int] = []
        while self.accept(",") if items else self.token != brackets[1]:
            items.append(self._index_or_integer())
        self.expect(brackets[1])
        return items

    def _index_or_integer(self) -> Value | int:
        kind = self.kind
        if kind == "VALUE_ID":
            return self.resolve(self.operand(), ir.INDEX)
        if kind == "INTEGER" and len(token := self.token) < _SAFE_DIGITS and token.isdigit():
            self.pos += 1
            return int(token)
        if not self.at_integer:
            raise self.expected("SSA value or integer")
        return self.integer()

    def affine_map_of_operands(self, brackets: str = "[]") -> tuple[ir.AffineMap, list[Value]]:
        """`[%i + symbol(%n), 2]`, as a map and its operands."""
        dims, symbols = self.start_affine_operands()
        results = self.listed(brackets, self.affine_expr)
        return ir.AffineMap(len(dims), len(symbols), results), self.resolve_all(
            dims + symbols, ir.INDEX
        )

    def start_affine_operands(self) -> tuple[list[Value], list[Value]]:
        """The lists to which `affine_expr` will add the dimensions and symbols that it meets."""
        self.affine_names, self.affine_operands = {}, ([], [])
        return self.affine_operands

    def affine_expr(self) -> ir.AffineExpr:
        expression: ir.AffineExpr = self.read("affine_expr")
        return expression

    # Types.

    @property
    def at_type(self) -> bool:
        return self.kind in _TYPE_STARTS

    def type(self) -> Type:
        token = self.tokens[self.pos]
        known = self.meanings.get(token)
        if known is None and self.kinds[token] == "simple_type":
            known = self.read_whole_token(self.pos)
        if isinstance(known, Type):
            self.pos += 1
            return known
        parsed: Type = self.read("type")
        return parsed

    def type_of(self, kind: builtins.type[Kind]) -> Kind:
        """A type that must be of this class."""
        start = self.pos
        return self._checked(self.type(), kind, "type", start)

    def types(self) -> list[Type]:
        """One or more types."""
        types = [self.type()]
        while self.accept(","):
            types.append(self.type())
        return types

    def arrow_types(self) -> list[Type]:
        """`-> type`, `-> (type, type)`, or nothing."""
        if not self.accept("->"):
            return []
        return self.listed("()", self.type) if self.token == "(" else [self.type()]

    # Attributes.

    def attribute(self) -> Attribute:
        start = self.pos
        parsed: Attribute = self.read("attribute")
        if isinstance(parsed, ir.DialectAttr) and not isinstance(parsed, ir.OpaqueAttr):
            # A declared attribute has no type, so a colon belongs to the syntax around it.
            self.pos = start + 1
        return parsed

    def attribute_of(self, kind: builtins.type[Kind]) -> Kind:
        """An attribute that must be of this class."""
        start = self.pos
        return self._checked(self.attribute(), kind, "attribute", start)

    def _checked(self, found: Attribute, kind: builtins.type[Kind], noun: str, start: int) -> Kind:
        if not isinstance(found, kind):
            name = _KIND_NAMES.get(kind) or getattr(kind, "__name__", noun)
            raise self.error(
                f"invalid kind of {noun} specified: expected {name}, but found '{found}'", start
            )
        return found

    def elements(self, type: ir.ShapedType) -> Attribute:
        """`dense<...>` or its like, where the syntax gives the type elsewhere."""
        if self.token not in ("dense", "sparse", "dense_resource"):
            return self.attribute()
        if not type.is_static:
            raise self.error("elements literal type must have static shape")
        parsed: Attribute = self.read("elements")(type)
        return parsed

    def attr_dict(self) -> dict[str, Attribute]:
        """`{a = 1}`, or nothing. Give the result to `Op.with_attributes`."""
        tokens, start = self.tokens, self.pos
        if tokens[start] != "{":
            return {}
        key = tuple(tokens[start : _find(tokens, "}", start) + 1])
        known = self.dictionaries.get(key)
        if known is None:
            known = self.read("dictionary")
            if self.pos == start + len(key):
                self.dictionaries[key] = known
        else:
            self.pos += len(key)
        return dict(known.entries)

    def attr_dict_with_keyword(self) -> dict[str, Attribute]:
        """`attributes {a = 1}`, or nothing."""
        if not self.accept("attributes"):
            return {}
        if self.token != "{":
            raise self.expected("'{' in attribute dictionary")
        return self.attr_dict()

    def properties(self) -> dict[str, Attribute]:
        """`<{a = 1}>`, or nothing."""
        start = self.pos
        if self.kind != "properties" and (self.token, self.peek()) != ("<", "{"):
            return {}
        found = self._checked(self.read("properties"), ir.DictionaryAttr, "attribute", start)
        return dict(found.entries)

    def location(self) -> ir.LocationAttr | None:
        """`loc(...)`, or nothing."""
        return self.read("location") if self.tokens[self.pos] == "loc" else None

    # Blocks and regions.

    def successor(self) -> Block:
        if self.kind != "BLOCK_ID":
            raise self.expected("block name")
        self.pos += 1
        return self.block_at(self.pos - 1)

    def argument(self, type: Type | None = None) -> Argument:
        """`%name`, and an optional location."""
        if not self.at_operand:
            raise self.expected("SSA identifier")
        token = self.pos
        self.pos += 1
        return Argument(token, type, self.location() or TokenLoc(self.source, token))

    def typed_argument(self, allow_attributes: bool = False) -> Argument:
        """`%name: type`, with optional attributes and location."""
        argument = self.argument()
        self.expect(":")
        argument.type = self.type()
        if allow_attributes:
            argument.attributes = self.attr_dict()
        argument.loc = self.location() or argument.loc
        return argument

    def assignments(self) -> tuple[list[Argument], list[Value]]:
        """`(%argument = %operand, ...)`; neither side has its type yet."""

        def assignment() -> tuple[Argument, Value]:
            argument = self.argument()
            self.expect("=")
            return argument, self.operand()

        pairs = self.listed("()", assignment)
        return [argument for argument, _ in pairs], [value for _, value in pairs]

    def region(
        self,
        arguments: Sequence[Argument] = (),
        terminator: builtins.type[Op] | None = None,
    ) -> Region:
        """`{...}`, whose entry block has `arguments`; `terminator` is added if it has none."""
        if self.tokens[self.pos] != "{":
            raise self.expected("'{' to begin a region")
        self.entry_arguments = arguments
        region: Region = self.read("region")
        if terminator is not None:
            ensure_terminator(region, terminator, TokenLoc(self.source, self.op_name))
        return region


def ensure_terminator(region: Region, terminator: type[Op], loc: Location) -> None:
    block = region.blocks[-1] if region.blocks else region.add_block(Block())
    if not block.is_terminated:
        block.insert(terminator.create().with_loc(loc))


def _find(tokens: list[str], text: str, start: int) -> int:
    try:
        return tokens.index(text, start)
    except ValueError:
        return start
