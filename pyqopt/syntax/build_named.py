"""Builders for what begins with `#` or `!`: aliases, and the attributes and types of dialects."""

from __future__ import annotations

import re

from pyqopt.ir import Attribute, Diagnostic, DialectAttr, DialectType, NoneType, Type, registry
from pyqopt.ir.opaque import ALIAS_OR_STRING, Aliases
from pyqopt.syntax.lexer import balanced_end, split_body
from pyqopt.syntax.reader import Reader, rule


@rule
def alias_definition(p: Reader, token: int, value: Attribute) -> None:
    name = p.tokens[token]
    noun = "type" if name[0] == "!" else "attribute"
    if "." in name:
        raise p.error(f"{noun} names with a '.' are reserved for dialect-defined names", token)
    if name in p.aliases:
        raise p.error(f"redefinition of {noun} alias id '{name[1:]}'", token)
    p.aliases[name] = value


@rule
def named_type(p: Reader, token: int) -> Attribute:
    return p.aliases.get(p.tokens[token]) or DialectType(*_dialect_symbol(p, token))


@rule
def named_attribute(p: Reader, token: int, type: Type | None) -> Attribute:
    aliased = p.aliases.get(p.tokens[token])
    if aliased is None:
        name, body, aliases = _dialect_symbol(p, token)
        return DialectAttr(name, body, None if type is NoneType() else type, aliases)
    if type is not None:
        # An alias takes no type: the colon belongs to the syntax around it.
        p.pos = token + 1
    return aliased


def _dialect_symbol(p: Reader, token: int) -> tuple[str, str, Aliases]:
    key = ("dialect", p.tokens[token])
    if key not in p.spelled:
        p.spelled[key] = _read_dialect_symbol(p, token)
    symbol: tuple[str, str, Aliases] = p.spelled[key]
    return symbol


def _read_dialect_symbol(p: Reader, token: int) -> tuple[str, str, Aliases]:
    text = p.tokens[token]
    name, bracket, rest = text[1:].partition("<")
    body = bracket + rest
    if not body and "." not in name:
        raise p.error(f"undefined symbol alias id '{name}'", token)
    if body and balanced_end(body, 0) != len(body):
        raise p.error("unbalanced brackets in pretty dialect name", token)
    dialect = name.partition(".")[0]
    if not re.fullmatch(r"[A-Za-z_][\w$]*", dialect):
        raise p.error(f"invalid dialect namespace '{dialect}'", token)
    if not p.allow_unregistered and not registry.is_known_dialect(dialect):
        noun = "type" if text[0] == "!" else "attribute"
        raise p.error(
            f"`{text}` {noun} created with unregistered dialect. If this is intended, "
            "use --allow-unregistered-dialect",
            token,
        )
    # `#dialect<name<body>>` is another spelling of `#dialect.name<body>`.
    if name == dialect and (inner := re.fullmatch(r"<([A-Za-z][\w.]*)(<.*>)?>", body, re.DOTALL)):
        inner_body = inner[2] or ""
        if not inner_body or balanced_end(inner_body, 0) == len(inner_body):
            name, body = f"{dialect}.{inner[1]}", inner_body
    registry.load_dialect(dialect)
    if parse_body := registry.body_parsers.get(text[0] + name):
        try:
            body = p.inside(token, split_body(body), lambda: parse_body(p))
        except Diagnostic:
            other: str | None = registry.other_versions().current_body(name, body)
            if other is None:
                raise
            body = other
    mentioned = re.findall(ALIAS_OR_STRING, body) if p.aliases else []
    return name, body, tuple({a: p.aliases[a] for a in mentioned if a in p.aliases}.items())
