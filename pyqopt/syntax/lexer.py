"""Cuts text into tokens, which are plain strings; "" marks the end.

Patterns, sigils and keywords come from the grammar. As a fast path, a whole `tensor<...>`,
`affine_map<...>` or `<{...}>` is one token, whose kind is its nonterminal, so that each
distinct one is parsed once.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from typing import Final

from pyqopt.ir.locations import FileLoc
from pyqopt.syntax.precompiled import restore
from pyqopt.syntax.tables import load_tables

TABLES = load_tables()

_SPLITTER: Final = restore(TABLES["splitter"])
_SHAPE: Final = restore(TABLES["shape"])
_CLASSIFIER: Final = restore(TABLES["classifier"])
_MARKS: Final[dict[str, str]] = TABLES["marks"]
_KEYWORDS: Final[dict[str, str]] = TABLES["keywords"]
_KIND_BY_SIGIL: Final = {mark: kind for kind, mark in _MARKS.items() if kind != "COMMENT"}
_DIALECT_SIGILS = (_MARKS["ATTRIBUTE_ID"], _MARKS["TYPE_ID"])
_BRACKETED_KINDS: Final = {
    _MARKS["ATTRIBUTE_ID"]: "DIALECT_ATTRIBUTE",
    _MARKS["TYPE_ID"]: "DIALECT_TYPE",
    "<": "properties",
}
VALUE_SIGIL: Final = _MARKS["VALUE_ID"]
_VALUE_SIGIL_CODE: Final = ord(VALUE_SIGIL)
COMMENT: str = TABLES["comment"]
_LONG_STRING = 1024
"""A longer hexadecimal string is not copied into its token. The grammar's MARK allows none."""
_IN_TEXT: Final = chr(0xD800)
"""No decoded input can hold this character."""
_CLOSERS = {"<": ">", "(": ")", "[": "]", "{": "}"}


class Kinds(dict[str, str]):
    """The grammar's name for each token, worked out when it is first seen."""

    def __init__(self) -> None:
        super().__init__(TABLES["literals"])
        self[""] = "$END"

    def __missing__(self, token: str) -> str:
        first = token[0]
        if token[-1] == ">":
            kind = _BRACKETED_KINDS.get(first) or _KEYWORDS.get(token.partition("<")[0], "$INVALID")
        elif first in _KIND_BY_SIGIL and len(token) > 1:
            # Only a dialect's body that is never closed ends in its bracket.
            kind = "$INVALID" if token[-1] == "<" else _KIND_BY_SIGIL[first]
        elif "<" in token:
            kind = "SHAPE"
        elif len(token) > 1 and token.isascii() and token.isdigit():
            # Weights are mostly new numbers, each of the same kind as its first digit.
            kind = self[first]
        else:
            match = _CLASSIFIER.fullmatch(token)
            kind = sys.intern((match and match.lastgroup) or "$INVALID")
        self[token] = kind
        return kind


def kind_of(token: str, kinds: Kinds) -> str:
    # Most value names are met only once or twice, and would crowd the table.
    if len(token) > 1 and ord(token[0]) == _VALUE_SIGIL_CODE:
        return "VALUE_ID"
    # Compiled code calls `get` directly, but not the subscript of a subclass of dict.
    return kinds.get(token) or kinds[token]


def balanced_end(text: str, start: int) -> int | None:
    """The end of the brackets that open at `start`; None if they do not match up."""
    expected: list[str] = []
    pieces = re.compile(rf'"(?:[^"\\\n]|\\.)*+"|->|(?<=\s){COMMENT}|[][<>(){{}}"]')
    for match in pieces.finditer(text, start):
        piece = match[0]
        if piece in _CLOSERS:
            expected.append(_CLOSERS[piece])
        elif piece == expected[-1]:
            expected.pop()
            if not expected:
                return match.end()
        elif len(piece) == 1 and not text.startswith(">=", match.start()):
            break
        if len(expected) > 1 and text.startswith("<=", match.start()):
            expected.pop()
    return None


def _scan(text: str, position: int) -> Iterator[tuple[int, str]]:
    """Offsets and tokens. Slower than `tokenize`, and counts brackets where that gives up."""
    while position < len(text):
        match = _SPLITTER.match(text, position)
        assert match is not None
        start, position = match.start(1), match.end()
        if start < 0:
            continue
        if position == len(text) and text.startswith(_DIALECT_SIGILS, start):
            bracket = text.find("<", start)
            if bracket >= 0:
                position = balanced_end(text, bracket) or bracket + 1
        yield start, text[start:position]
    yield len(text), ""


def tokenize(text: str) -> list[str]:
    """A long hexadecimal string is left in the text: its token says where (see `full_text`)."""
    tokens: list[str] = []
    position = 0
    for start, end in _long_strings(text):
        before: list[str] = _SPLITTER.findall(text, position, start + 1)
        # Cut off there, the quote is a token by itself only if it really opens a string.
        if before[-2] != '"':
            break
        tokens += before[:-2]
        tokens.append(f'"{_IN_TEXT}{start}:{end}"')
        position = end
    tokens += _SPLITTER.findall(text, position)
    # A dialect's body that the pattern cannot close takes the rest of the text with it.
    if len(tokens) > 1 and tokens[-2].startswith(_DIALECT_SIGILS):
        return [token for _, token in _scan(text, 0)]
    if position or _MARKS["COMMENT"] in text:
        tokens = [*filter(None, tokens), ""]
    return tokens


def _long_strings(text: str) -> Iterator[tuple[int, int]]:
    start = text.find('"0x') if len(text) > _LONG_STRING else -1
    while start >= 0 and (end := text.find('"', start + 1) + 1):
        if end - start > _LONG_STRING:
            if text.find("\n", start, end) < 0 and text.find("\\", start, end) < 0:
                yield start, end
        start = text.find('"0x', end)


def full_text(token: str, text: str) -> str:
    """What a string token stands for in `text`."""
    if len(token) < 2 or token[1] != _IN_TEXT:
        return token
    start, _, end = token[2:-1].partition(":")
    return text[int(start) : int(end)]


def split_body(body: str) -> list[str]:
    """The tokens of the body of a dialect's attribute or type."""
    return [full_text(token, body) for token in tokenize(body)]


def split_token(token: str) -> list[str]:
    """The tokens inside a whole type or attribute."""
    if token[-1] != ">":
        return [token, ""]
    shape = None if token[0] == "<" else _SHAPE.match(token)
    end = shape.end() if shape else token.index("<") or 1
    tokens: list[str] = _SPLITTER.findall(token, end)
    tokens.insert(0, token[:end])
    return tokens


class Source:
    """The text of a file, or of a chunk of it that begins on `first_line`."""

    def __init__(self, text: str, name: str = "<string>", first_line: int = 1) -> None:
        self.text = text
        self.name = name
        self.first_line = first_line
        self._offsets: list[int] = []
        self._line_starts: list[int] = []

    def offset(self, token: int) -> int:
        """Where in the text the token with this index begins."""
        if not self._offsets:
            self._offsets = [offset for offset, _ in _scan(self.text, 0)]
            self._line_starts = [0, *[match.end() for match in re.finditer("\n", self.text)]]
        return self._offsets[min(token, len(self._offsets) - 1)]

    def locate(self, token: int, within: int = 0) -> FileLoc:
        """The place of the character `within` the token with this index."""
        from bisect import bisect_right

        offset = self.offset(token) + within
        line = bisect_right(self._line_starts, offset) - 1
        return FileLoc(self.name, self.first_line + line, offset - self._line_starts[line] + 1)

    def locate_end(self, token: int) -> FileLoc:
        """The place just after the token with this index."""
        start = self.offset(token)
        return self.locate(token, len(next(_scan(self.text, start))[1]))
