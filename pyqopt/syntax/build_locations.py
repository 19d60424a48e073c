"""Builders for locations."""

from __future__ import annotations

from pyqopt import ir
from pyqopt.ir import Attribute, LocationAttr
from pyqopt.ir.locations import DialectLoc
from pyqopt.syntax.build_named import named_attribute
from pyqopt.syntax.parser import Parser
from pyqopt.syntax.reader import rule


@rule
def unknown_location(p: Parser) -> LocationAttr:
    return ir.UNKNOWN_LOC


@rule
def name_location(p: Parser, name: int, child: LocationAttr | None) -> LocationAttr:
    return ir.NameLoc(p.name_at(name), child or ir.UNKNOWN_LOC)


@rule
def file_location(p: Parser, file: int, *tokens: int | None) -> LocationAttr:
    """The tokens are a line, and optionally a column, and then an end line and column."""
    numbers = [p.integer_at(token or tokens[0] or 0) for token in tokens]
    if max(numbers) >= 2**32:
        raise p.error("line or column number is too large", file)
    line, column = (*numbers, 0)[:2]
    end = (numbers[2], numbers[3]) if len(numbers) == 4 else None
    return ir.FileLoc(p.name_at(file), line, column, end)


@rule
def call_site_location(p: Parser, callee: LocationAttr, caller: LocationAttr) -> LocationAttr:
    return ir.CallSiteLoc(callee, caller)


@rule
def fused_location(
    p: Parser, metadata: Attribute | None, parts: list[LocationAttr] | None
) -> LocationAttr:
    return ir.fuse_locations(parts or (), metadata)


@rule
def dialect_location(p: Parser, token: int) -> LocationAttr:
    return DialectLoc(named_attribute(p, token, None))


@rule
def aliased_location(p: Parser, token: int) -> LocationAttr:
    name = p.tokens[token]
    location = p.aliases.get(name) or _read_later_definition(p, token)
    if not isinstance(location, LocationAttr):
        raise p.error(f"expected location, but found '{location}'", token)
    return location


def _read_later_definition(p: Parser, token: int) -> Attribute:
    """Location aliases are usually defined at the end of the file."""
    name, tokens = p.tokens[token], p.tokens
    if p.later_starts is None:
        equals = [index for index, text in enumerate(tokens) if text == "="]
        p.later_starts = {tokens[i - 1]: i + 1 for i in equals if tokens[i - 1][:1] == "#"}
    if name not in p.later_aliases:
        # Taking the entry out turns a cycle of definitions into this error too.
        start = p.later_starts.pop(name, None)
        if start is None:
            raise p.error("operation location alias was never defined", token)
        resume, p.pos = p.pos, start
        p.later_aliases[name] = p.read("attribute")
        p.pos = resume
    return p.later_aliases[name]
