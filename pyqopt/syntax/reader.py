"""Reads tokens: one at a time, or as a nonterminal by running the grammar's tables."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, Final, TypeVar

from pyqopt.ir import DYNAMIC, Attribute, Diagnostic, DistinctAttr, Location, Resource, Type
from pyqopt.ir.attributes import MAX_DECIMAL_DIGITS
from pyqopt.syntax.errors import ParseError
from pyqopt.syntax.lexer import TABLES, Kinds, Source, full_text, kind_of, split_token, tokenize
from pyqopt.syntax.moves import APPEND, DROP, MEANING, POSITION, PUSH, START_LIST
from pyqopt.syntax.states import State, state_of

Item = TypeVar("Item")
Builder = TypeVar("Builder", bound=Callable[..., Any])

_STARTS: Final[dict[str, tuple[int, int]]] = TABLES["starts"]
_BUILDERS: Final[dict[str, Callable[..., Any]]] = {
    "forward": lambda p, value: value,
    "discard": lambda p: None,
    "first": lambda p, item: [item],
    "more": lambda p, items, item: items.append(item) or items,
}

_DEEPEST_STACK: Final = 6000
"""Room for the deepest regions in generic form, at up to eleven entries each."""
_DEEPEST_BODY: Final = 50
_TOO_DEEP = "types, attributes or expressions are nested too deeply"

_EXPECTED = {
    "operation": "operation name in quotes",
    "attribute": "attribute value",
    "type": "non-function type",
    "simple_type": "non-function type",
    "affine_atom": "affine expression",
    "literal": "element literal of primitive type",
    "place": "location instance",
    "name": "attribute name",
    "extent": "a 64-bit signed integer or '?'",
    "number": "integer or floating point literal",
    "VALUE_ID": "SSA operand",
    "BLOCK_ID": "block name",
    "SYMBOL_ID": "'@'-identifier",
    "INTEGER": "integer value",
    "BARE_ID": "bare identifier",
    "STRING": "string",
}


def rule(builder: Builder) -> Builder:
    """Make a function the builder of the grammar's rule or alias of the same name.

    It is called with the parser and the rule's parts. A terminal comes as its token's index.
    """
    _BUILDERS[builder.__name__] = builder
    return builder


class Reader:
    """A position in the tokens of a source, with the aliases and resources seen so far."""

    def __init__(self, source: Source, allow_unregistered: bool) -> None:
        self.source = source
        self.allow_unregistered = allow_unregistered
        self.tokens = tokenize(source.text)
        self.pos = 0
        self.kinds = Kinds()
        self.aliases: dict[str, Attribute] = {}
        self.resources: dict[str, Resource] = {}
        self.meanings: dict[str, Attribute] = {}
        """Each whole type or attribute token. Aliases differ by chunk, so chunks share none."""
        self.numbers: dict[tuple[bool, str, Type | None], Attribute] = {}
        """Each number attribute, by its sign, digits and type."""
        self.distinct: dict[int, DistinctAttr] = {}
        self.later_starts: dict[str, int] | None = None
        """Where each alias is defined, for locations that name one before its definition."""
        self.full_sizes: dict[Attribute, int] = {}
        self.later_aliases: dict[str, Attribute] = {}
        self._depth = 0

    # The grammar.

    def read(self, nonterminal: str) -> Any:
        """The longest `nonterminal` that starts here."""
        tokens, kinds, meanings = self.tokens, self.kinds, self.meanings
        first_state, last_state = _STARTS[nonterminal]
        state = state_of(first_state)
        states = [state]
        values: list[Any] = []
        pos = self.pos
        kind = kind_of(tokens[pos], kinds)
        while True:
            move = state.move_on(kind)
            value: Any = None
            if move is not None:
                if move.given == POSITION:
                    value = pos
                elif move.given == MEANING:
                    value = meanings.get(tokens[pos]) or self.read_whole_token(pos)
                pos += 1
                kind = kind_of(tokens[pos], kinds)
                if move.given == DROP:
                    state = move.state or move.reach()
                    states.append(state)
                    continue
            else:
                self.pos = pos
                if not state.name:
                    if state.number == last_state:
                        return values[0]
                    raise self._unexpected(state.symbols)
                if len(states) > _DEEPEST_STACK:
                    raise self.error(_TOO_DEEP)
                value = self._build(state, values)
                for _ in range(state.length):
                    states.pop()
                if self.pos != pos:
                    pos = self.pos
                    kind = kind_of(tokens[pos], kinds)
                move = states[-1].move_on(state.name)
                assert move is not None
            if move.where in (PUSH, START_LIST):
                values.append(value if move.where == PUSH else [value])
                state = move.state or move.reach()
                states.append(state)
            else:
                if move.where == APPEND:
                    items: list[Any] = values[-1]
                    items.append(value)
                    states.pop()
                state = states[-1]

    def _build(self, state: State, values: list[Any]) -> Any:
        """Call a rule's builder on the parts that it takes off `values`."""
        builder = _BUILDERS[state.builder]
        if state.count == 1 and not state.absent:
            return builder(self, values.pop())
        parts: list[Any] = [self] * (state.count + 1)
        for index in range(state.count, 0, -1):
            parts[index] = values.pop()
        for index in state.absent:
            parts.insert(index + 1, None)
        return builder(*parts)

    def read_whole_token(self, index: int) -> Attribute:
        """Parse the token at `index`, a whole type or attribute, and remember its meaning."""
        token = self.tokens[index]
        kind = self.kinds[token]
        nonterminal = kind if kind.islower() else "simple_type"
        meaning: Attribute = self.inside(index, split_token(token), lambda: self.read(nonterminal))
        self.meanings[token] = meaning
        return meaning

    def opening_angles(self, parse: Callable[[], Item]) -> Item:
        """Run `parse`, which may begin with a `<` that the lexer has made part of `<{...}>`."""
        if self.kind != "properties":
            return parse()
        parsed = self.inside(self.pos, split_token(self.token), parse)
        self.pos += 1
        return parsed

    def inside(self, index: int, parts: list[str], parse: Callable[[], Item]) -> Item:
        """Run `parse` over `parts`, the tokens that end the token at `index`."""
        tokens, resume = self.tokens, self.pos
        if self._depth > _DEEPEST_BODY:
            raise self.error(_TOO_DEEP, index)
        self._depth += 1
        self.pos = start = len(tokens)
        tokens += parts
        try:
            result = parse()
            if tokens[self.pos]:
                raise self.error(f"unexpected '{tokens[self.pos]}'")
            return result
        except ParseError as error:
            if error.token >= start:
                offset = len(tokens[index])
                for part in reversed(parts[error.token - start :]):
                    offset = tokens[index].rindex(part, 0, offset)
                error.token, error.within = index, error.within + offset
                error.loc = self.source.locate(index, error.within)
            raise
        finally:
            del tokens[start:]
            self.pos = resume
            self._depth -= 1

    # Errors.

    def loc_at(self, index: int) -> Location:
        return self.source.locate(index)

    def error(self, message: str, at: int | None = None) -> Diagnostic:
        """An error to raise, at the token with index `at`, or at the current one."""
        token = self.pos if at is None else at
        return ParseError(self.loc_at(token), message, token)

    def expected(self, what: str) -> Diagnostic:
        """What is missing at the end of a line is reported there, not on the next line."""
        token = self.tokens[self.pos]
        if self.kinds[token] == "$INVALID":
            return self.error(_describe_invalid(token))
        error = self.error(f"expected {what}")
        here, previous = error.loc.position(), self.source.locate_end(max(self.pos - 1, 0))
        if here and self.pos and here.line > previous.line and not what.startswith("operation"):
            error.loc = previous
        return error

    def _unexpected(self, moves: dict[str, tuple[int, int, int]]) -> Diagnostic:
        for symbol, description in _EXPECTED.items():
            if symbol in moves:
                return self.expected(description)
        options = [f"'{text}'" for text, kind in TABLES["literals"].items() if kind in moves]
        return self.expected(" or ".join(options) or "something else")

    # Single tokens.

    @property
    def token(self) -> str:
        return self.tokens[self.pos]

    @property
    def kind(self) -> str:
        return kind_of(self.tokens[self.pos], self.kinds)

    def peek(self, ahead: int = 1) -> str:
        return self.tokens[min(self.pos + ahead, len(self.tokens) - 1)]

    def accept(self, text: str) -> bool:
        """Step over the current token if it is `text`."""
        if self.tokens[self.pos] == text:
            self.pos += 1
            return True
        return False

    def expect(self, *texts: str) -> None:
        for text in texts:
            if self.tokens[self.pos] != text:
                raise self.expected(f"'{text}'")
            self.pos += 1

    @property
    def at_keyword(self) -> bool:
        token = self.tokens[self.pos]
        return token.isascii() and (token[:1].isalpha() or token[:1] == "_") and "<" not in token

    def keyword(self, *choices: str) -> str:
        """A bare word; one of `choices` if any are given."""
        token = self.tokens[self.pos]
        if not self.at_keyword or (choices and token not in choices):
            raise self.expected(f"one of: {', '.join(choices)}" if choices else "valid keyword")
        self.pos += 1
        return token

    @property
    def at_integer(self) -> bool:
        return self.kinds[self.peek(self.token == "-")] == "INTEGER"

    def integer(self) -> int:
        """A 64-bit integer, with an optional minus sign."""
        if not self.at_integer:
            raise self.expected("integer value")
        sign = -1 if self.accept("-") else 1
        value = sign * self.integer_at(self.pos)
        if not -(2**63) <= value < 2**63:
            raise self.error("integer value too large")
        self.pos += 1
        return value

    def integer_at(self, index: int, is_data: bool = False) -> int:
        """The integer at a token. In a constant (`is_data`), hexadecimal has no length limit."""
        token = self.tokens[index]
        is_hex = token.startswith("0x")
        if len(token) > MAX_DECIMAL_DIGITS and not (is_hex and is_data):
            raise self.error(f"an integer is limited to {MAX_DECIMAL_DIGITS} digits", index)
        return int(token, 16 if is_hex else 10)

    def string(self) -> str:
        if self.kind != "STRING":
            raise self.expected("string")
        self.pos += 1
        return self.name_at(self.pos - 1)

    def symbol(self) -> str:
        """`@name`, without the `@`."""
        if self.kind != "SYMBOL_ID":
            raise self.expected("valid '@'-identifier for symbol name")
        self.pos += 1
        return self.name_at(self.pos - 1)

    def text_at(self, index: int) -> str:
        """A token as it was written."""
        return full_text(self.tokens[index], self.source.text)

    def name_at(self, index: int) -> str:
        """What a bare word, string or symbol stands for, without quotes and escapes."""
        text = self.text_at(index).removeprefix("@")
        if text[0] != '"':
            return text
        if "\\" not in text:
            return text[1:-1]

        def unescape(match: re.Match[bytes]) -> bytes:
            code = match[1]
            if len(code) == 2:
                return bytes([int(code, 16)])
            if code not in _ESCAPES:
                raise self.error("unknown escape in string literal", index)
            return _ESCAPES[code]

        data = text[1:-1].encode("utf-8", "surrogateescape")
        return re.sub(rb"\\([0-9a-fA-F]{2}|.)", unescape, data).decode("utf-8", "surrogateescape")

    # Shapes. The lexer leaves an `x` joined to what follows it, as in `4`, `x8xf32`.

    def accept_zero_before_x(self) -> bool:
        """The `0` of `0xf32`, which the lexer has taken for a hexadecimal number."""
        if not self.token.startswith("0x"):
            return False
        self._take_characters(1)
        return True

    def accept_x(self) -> bool:
        if self.token[:1] != "x":
            return False
        self._take_characters(1)
        return True

    def dimensions(self) -> list[int]:
        """`4x?x`: sizes, each with an `x` after it."""
        sizes = []
        while size := re.match(r"\?|[0-9]{1,18}", self.token):
            sizes.append(DYNAMIC if size[0] == "?" else int(size[0]))
            self._take_characters(size.end())
            if not self.accept_x():
                raise self.expected("'x' in dimension list")
        return sizes

    def _take_characters(self, count: int) -> None:
        if len(self.token) > count:
            self.tokens[self.pos] = self.token[count:]
        else:
            self.pos += 1

    # Lists.

    def separated(self, parse: Callable[[], Item]) -> list[Item]:
        """One or more items with commas between them."""
        items = [parse()]
        while self.accept(","):
            items.append(parse())
        return items

    def listed(self, brackets: str, parse: Callable[[], Item]) -> list[Item]:
        """Zero or more items between two `brackets`, such as "[]"."""
        self.expect(brackets[0])
        items = [] if self.tokens[self.pos] == brackets[1] else self.separated(parse)
        self.expect(brackets[1])
        return items


_ESCAPES = {b"n": b"\n", b"t": b"\t", b'"': b'"', b"\\": b"\\"}


def _describe_invalid(token: str) -> str:
    if token == '"':
        return "expected '\"' in string literal"
    if token.endswith("<"):
        return "unbalanced '<' character in pretty dialect name"
    return f"unexpected character {token!a}"
