"""Finds the IR dumps in a build log. It goes by lines and brackets; the parser judges the rest."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pyqopt.syntax import Source

_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\(B)")
_HEADER = re.compile(r"(?://\s*)?(?:-----//|\*\*\*) IR Dump (?:Before|After)\b")
_CURRENT_OP = "see current operation:"
_DIAGNOSTIC = re.compile(r"\s*[^\s%/].*?:\d+:\d+: (?:error|warning|note|remark): ")
_CARET = re.compile(r"(?:^|\s)\^~*\s*$")
_BUILD_STEP = re.compile(r"\[\s*\d+(?:/\d+|%)\] +[A-Za-z]")

_CONTAINER = r"(?:\w+\.)+(?:func|module|executable|variant|initializer)"
_START = re.compile(
    r"(?<![^\s>|:=!)\]])(?:"
    r"(?P<alias>[#!][A-Za-z_][\w$-]*) = "
    r"|(?P<metadata>\{-#)"
    rf'|(?:module|{_CONTAINER})(?=(?: \w+)* @| attributes\b| \{{)|"{_CONTAINER}"\('
    r'|(?P<global>\w+\.global\b[^@\n]*@|"\w+\.global"\())'
)
"""What starts a piece of a dump wherever it stands in a log."""
_ANY_OP = re.compile(r'"\w+(?:\.\w+)+"\(|\w+(?:\.\w+)+ [^=]*[@{]')
_MODULE = re.compile(r'\s*"?(?:builtin\.)?module\b')
_EXECUTABLE = re.compile(r"\s*hal\.executable ")
_FUNCTION = re.compile(r'\s*"?(?:func|util|llvm)\.func\b')
_SYMBOL = re.compile(r'(?:@"?|\bsym_name = ")([\w$.-]+)')
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]++|\\.)*+"|//.*')
_ALIAS_NAME = re.compile(r"[#!][A-Za-z_][\w$-]*")


class Dump(NamedTuple):
    """IR with the log's lines and columns. `flaw` says why it cannot be whole, if it cannot."""

    source: Source
    flaw: str = ""
    is_cut: bool = False


class _Piece(NamedTuple):
    """An op, an alias definition or file metadata, on the lines `[start, end)`."""

    kind: str
    name: str
    start: int
    end: int
    is_cut: bool = False


_BOUNDARY, _OTHER_TEXT = _Piece("boundary", "", 0, 0), _Piece("text", "", 0, 0)


class Log:
    """`source` is the log as a terminal shows it, with blanks for the prefixes of IR lines."""

    def __init__(self, raw: Source) -> None:
        self._name = raw.name
        lines = _TERMINAL_CODE.sub("", raw.text).split("\n")
        # Of a line that was redrawn, only the last version shows.
        self._lines = [line.rstrip("\f").rpartition("\f")[2] for line in lines]
        self.dumps = [self._dump(pieces) for pieces in _group(self._pieces())]
        self.source = Source("\n".join(self._lines), raw.name)

    def _dump(self, pieces: list[_Piece]) -> Dump:
        first = pieces[0].start
        lines = [""] * (pieces[-1].end - first)
        text = "\n".join(line for each in pieces for line in self._lines[each.start : each.end])
        mentions = Counter(_ALIAS_NAME.findall(text))
        for piece in pieces:
            # What looks like an alias and is never used may be a line of the log proper.
            if piece.kind == "alias" and mentions[piece.name] == 1:
                continue
            lines[piece.start - first : piece.end - first] = self._lines[piece.start : piece.end]
        source = Source("\n".join(lines) + "\n", self._name, first + 1)
        if any(piece.is_cut for piece in pieces):
            return Dump(source, "this dump is cut short", is_cut=True)
        if pieces[-1].kind == "fragment":
            return Dump(source, "this dump is one op, without the function around it")
        return Dump(source)

    def _pieces(self) -> Iterator[_Piece]:
        lines, number = self._lines, 0
        announced: str | None = None  # The prefix of the line that says that a dump follows.
        awaited = 0  # The line of a header whose op has not come yet.
        while number < len(lines):
            line, column = lines[number], 0
            if "IR Dump" in line and (header := _HEADER.search(line)):
                yield _BOUNDARY
                announced, number = line[: header.start()], number + 1
                awaited = number
                continue
            if _CURRENT_OP in line:
                yield _BOUNDARY
                column = line.index(_CURRENT_OP) + len(_CURRENT_OP)
                announced = line[:column]
            elif announced is not None:
                column = _shared_prefix(announced, line)
            column = len(line) - len(line[column:].lstrip())
            piece = self._piece_at(number, column, announced)
            if piece:
                yield piece
                number = piece.end
                awaited = 0 if piece.is_cut or piece.kind not in ("alias", "location") else awaited
                announced = None if announced is None else line[:column]
                continue
            if _holds_text(line[column:]):
                yield _OTHER_TEXT
                announced, awaited = None, 0
            number += 1
        if awaited:
            yield _BOUNDARY
            yield _Piece("op", "", awaited - 1, awaited, is_cut=True)

    def _piece_at(self, number: int, column: int, announced: str | None) -> _Piece | None:
        line = self._lines[number]
        is_expected = announced is not None
        start = _START.match(line, column) or (_ANY_OP.match(line, column) if is_expected else None)
        if not start and announced and _CURRENT_OP in announced and line.startswith("%", column):
            kind = "fragment"
        elif start := start or _START.search(line, column):
            kind, column = start.lastgroup or "op", start.start()
            is_quoted = number + 1 < len(self._lines) and _CARET.search(self._lines[number + 1])
            if is_quoted or "//" in line[:column].rpartition(_CURRENT_OP)[2].replace("://", ""):
                return None
            if start.re is _ANY_OP and _CURRENT_OP in (announced or "") and "sym_name" not in line:
                kind = "fragment"
        else:
            return None
        end, is_cut = self._take_lines(number, column)
        if start and kind == "alias":
            is_location = line.startswith("loc(", start.end())
            return _Piece("location" if is_location else kind, start["alias"], number, end, is_cut)
        if kind == "op" and _MODULE.match(line, column):
            kind = "module"
        symbol = _SYMBOL.search(line, column) or _SYMBOL.search(self._lines[end - 1])
        return _Piece(kind, symbol[1] if symbol else "", number, end, is_cut)

    def _take_lines(self, first: int, column: int) -> tuple[int, bool]:
        """Blank the prefixes of a piece. Gives where it ends, and whether it is cut short there."""
        lines = self._lines
        prefix = lines[first][:column]
        if _CURRENT_OP in prefix:
            prefix = prefix[: _shared_prefix(prefix, "".join(lines[first + 1 : first + 2]))]
        pattern = re.compile("".join(_word_patterns(prefix)))
        is_function = _FUNCTION.match(lines[first], column)
        line = " " * column + lines[first][column:]
        depth, number = 0, first
        while True:
            lines[number] = line
            code = _code(line)
            depth += _brackets_opened(code)
            is_open = depth > 0 or code.rstrip().endswith((":", "->", "="))
            number += 1
            if number == len(lines):
                return number, is_open
            line = lines[number]
            if prefix and (found := pattern.match(line)):
                line = " " * found.end() + line[found.end() :]
            if not is_open and not _goes_on(code.rstrip(), line.lstrip()):
                return number, False
            if _BUILD_STEP.match(line.lstrip()):
                line = ""
            elif _interrupts(line) or (is_function and _FUNCTION.match(line)):
                return number, is_open


def executables_only(source: Source) -> Source | None:
    """An IREE program without its host code, whose ops are known here only in generic form."""
    lines = source.text.split("\n")
    depth = 0
    is_kept = is_module = has_executable = False
    for number, line in enumerate(lines):
        if depth == 0:
            is_module = bool(_MODULE.match(line))
            is_kept = not is_module
        elif depth == 1 and is_module:
            is_kept = bool(_EXECUTABLE.match(line))
            has_executable |= is_kept
        depth += _brackets_opened(_code(line))
        lines[number] = line if is_kept else ""
    return Source("\n".join(lines), source.name, source.first_line) if has_executable else None


def _code(line: str) -> str:
    return _STRING_OR_COMMENT.sub('""', line) if '"' in line or "//" in line else line


def _brackets_opened(code: str) -> int:
    return sum(map(code.count, "({[")) - sum(map(code.count, ")}]"))


def _goes_on(code: str, following: str) -> bool:
    """Whether a line continues an op whose brackets are all closed, as in text wrapped by hand."""
    if re.match(r": *\(|loc\(.*\)\s*$", following):
        return True
    if code.endswith("-> ()") or following.startswith("{-#"):
        return False
    if code.endswith("}"):
        return following.rstrip() == "{"
    return following.startswith(("->", "{", "attributes"))


def _interrupts(line: str) -> bool:
    """Whether a line of the log proper stands where the dump should go on."""
    if "IR Dump" in line and (header := _HEADER.search(line)):
        return '"' not in line[: header.start()]
    if ": " not in line and _CURRENT_OP not in line:
        return False
    code = _code(line[:1000]).partition('"')[0]
    return _CURRENT_OP in code or bool(_DIAGNOSTIC.match(code))


def _holds_text(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith("//")


def _word_patterns(prefix: str) -> list[str]:
    """Patterns for the words of a line's prefix, in which times and counts may differ."""
    return [
        r"\s*" + r"\s*\d+".join(map(re.escape, re.split(r"\d+", word))) for word in prefix.split()
    ]


def _shared_prefix(prefix: str, line: str) -> int:
    """The length of the start of `line` that repeats the first words of `prefix`."""
    end = 0
    for pattern in _word_patterns(prefix[:200]):
        if not (found := re.compile(pattern).match(line, end)):
            break
        end = found.end()
    return end


def _group(pieces: Iterator[_Piece]) -> Iterator[list[_Piece]]:
    """The pieces of each dump: aliases, then a module or a run of ops, then what trails those."""
    group: list[_Piece] = []
    names: set[str] = set()
    kinds: set[str] = set()
    for piece in [*pieces, _BOUNDARY]:
        has_op = not kinds.isdisjoint(("op", "module", "fragment"))
        if piece.kind in ("location", "metadata"):
            is_new = piece.name in names
        elif piece.kind in ("op", "global"):
            is_new = piece.name in names or not kinds.isdisjoint(("module", "fragment"))
        else:
            is_new = has_op or piece is _BOUNDARY or piece.name in names
        if is_new or (group and group[-1].is_cut):
            if has_op or any(each.is_cut for each in group):
                yield group
            group, names, kinds = [], set(), set()
        if piece not in (_BOUNDARY, _OTHER_TEXT):
            group.append(piece)
            names |= {piece.name} - {""}
            kinds.add(piece.kind)
