"""Has Lark analyse the grammar, and turns its tables into plain data for `Reader.read`."""

from __future__ import annotations

import marshal
import re
import sys
from typing import TYPE_CHECKING

from lark import Lark
from lark.grammar import Rule
from lark.parsers.lalr_analysis import Shift

from pyqopt.syntax.moves import (
    APPEND,
    DISCARD,
    DROP,
    MEANING,
    POSITION,
    PUSH,
    START_LIST,
    Move,
    Reduction,
)
from pyqopt.syntax.precompiled import precompile

if TYPE_CHECKING:
    from pyqopt.syntax.moves import LexerTables, Tables

STARTS = [
    "file",
    "region",
    "type",
    "simple_type",
    "attribute",
    "dictionary",
    "properties",
    "elements",
    "location",
    "affine_map",
    "affine_expr",
]
_WORD_TERMINALS = ["INTEGER_TYPE", "FLOAT_TYPE", "BOOLEAN", "DIVISION"]
_BRACKETED_TERMINALS = ["DIALECT_ATTRIBUTE", "DIALECT_TYPE"]
_MARKED_TERMINALS = ["VALUE_ID", "STRING", "BLOCK_ID", "SYMBOL_ID", "ATTRIBUTE_ID", "TYPE_ID"]
_COMMONEST_TYPES = ("tensor", "memref")
_NESTABLE = ("simple_type", "attribute")


def compile_tables(grammar: str) -> Tables:
    lark = Lark(grammar, parser="lalr", start=STARTS, lexer="basic")
    table = lark.parser.parser._parse_table
    literals = {t.pattern.value: t.name for t in lark.terminals if t.pattern.type == "str"}
    dropped = {s.name for r in lark.rules for s in r.expansion if getattr(s, "filter_out", False)}
    states = [table.states[number] for number in range(len(table.states))]
    rules = [_reduction(actions, dropped) for actions in states]
    moves = [
        {
            sys.intern(str(symbol)): (target, _given(symbol, dropped), PUSH)
            for symbol, (action, target) in sorted(actions.items())
            if action is Shift
        }
        for actions in states
    ]
    _fuse_reductions(moves, rules)
    words = [kind for text, kind in literals.items() if text.isidentifier()] + _WORD_TERMINALS
    for number, state in enumerate(moves):
        # A scalar type is one token, so the reader can cache it as it does whole-type tokens.
        if "simple_type" in state and number != table.start_states["simple_type"]:
            for kind in ("INTEGER_TYPE", "FLOAT_TYPE", literals["index"]):
                state[sys.intern(kind)] = state["simple_type"]
        if "BARE_ID" in state:
            for kind in words:
                state.setdefault(sys.intern(kind), state["BARE_ID"])
    return {
        "states": [marshal.dumps(actions) for actions in zip(moves, rules, strict=True)],
        "starts": {name: (table.start_states[name], table.end_states[name]) for name in STARTS},
        "literals": {text: sys.intern(str(kind)) for text, kind in literals.items()},
        **_lexer_tables(lark, literals),
    }


def _given(symbol: str, dropped: set[str]) -> int:
    if symbol in dropped:
        return DROP
    return POSITION if symbol.isupper() else MEANING


def _reduction(actions: dict[str, tuple[object, Rule]], dropped: set[str]) -> Reduction | None:
    candidates = {rule for action, rule in actions.values() if action is not Shift}
    if not candidates:
        return None
    assert len(candidates) == 1, f"one state reduces by several rules: {candidates}"
    rule = candidates.pop()
    name = sys.intern(str(rule.origin.name))
    symbols = iter(rule.expansion)
    absent: list[int] = []
    count = 0
    for is_absent in rule.options.empty_indices or [False] * len(rule.expansion):
        if is_absent:
            absent.append(count + len(absent))
        elif next(symbols).name not in dropped:
            count += 1
    builder = str(rule.alias or name)
    if name.startswith("_"):
        builder = "discard"
    elif rule.options.expand1 and not rule.alias:
        builder = "forward"
    return name, len(rule.expansion), count, tuple(absent), builder


def _fuse_reductions(moves: list[dict[str, Move]], rules: list[Reduction | None]) -> None:
    """A move into a state that can only rename its symbol, or list it, does that itself."""
    plain = [dict(state) for state in moves]
    for state, gotos in zip(moves, plain, strict=True):
        for symbol, (target, given, where) in gotos.items():
            while where == PUSH and (rule := rules[target]) and not plain[target]:
                name, length, _, absent, builder = rule
                if builder in ("more", "discard"):
                    where = APPEND if builder == "more" else DISCARD
                elif builder in ("forward", "first") and length == 1 and not absent:
                    target, where = gotos[name][0], START_LIST if builder == "first" else PUSH
                else:
                    break
            state[symbol] = target, given, where


def _bracketed_keywords(lark: Lark, literals: dict[str, str]) -> dict[str, str]:
    """The first word of each type or attribute of the form `word<...>`, and what it derives."""
    words = {kind: text for text, kind in literals.items()}
    rules = [
        (str(r.origin.name), [words.get(s.name, s.name) for s in r.expansion]) for r in lark.rules
    ]
    # Brackets do not show the end of what has a `>` of another meaning, as in `d0 > = 0`.
    unbalanced = {name for name, symbols in rules if symbols.count(">") > symbols.count("<")}
    unbalanced -= {*_NESTABLE}
    while more := {n for n, s in rules if n not in (*unbalanced, *_NESTABLE) and unbalanced & {*s}}:
        unbalanced |= more
    return {
        symbols[0]: name
        for name, symbols in rules
        if name in _NESTABLE and symbols[1:2] == ["<"] and symbols[-1] == ">"
        if unbalanced.isdisjoint(symbols)
    }


def _lexer_tables(lark: Lark, literals: dict[str, str]) -> LexerTables:
    every = {t.name: t.pattern.to_regexp() for t in lark.grammar.compile(STARTS, "*")[0]}
    patterns = {
        t.name: every[t.name]
        for t in sorted(lark.terminals, key=lambda terminal: -terminal.priority)
        if t.pattern.type == "re" and t.name not in (*lark.ignore_tokens, *_BRACKETED_TERMINALS)
    }
    marks = {name: every[name].lstrip("\\")[0] for name in _MARKED_TERMINALS}
    marks["COMMENT"] = every["COMMENT_MARK"].replace("\\", "")
    keywords = _bracketed_keywords(lark, literals)
    keywords |= dict.fromkeys(re.findall(r"\w+", every["SHAPED_KEYWORD"]), "simple_type")
    signs = sorted((text for text in literals if not text.isidentifier()), key=len, reverse=True)
    long_signs = [text for text in signs if len(text) > 1]
    short_signs = [text for text in signs if len(text) == 1 and text != "<"]
    lone = "".join(t for t in short_signs if not any(sign[0] == t for sign in long_signs))
    named = f"[{re.escape(marks['ATTRIBUTE_ID'] + marks['TYPE_ID'])}][\\w$.-]++"
    space = every["SPACE"].removesuffix("++")
    numbers = [every["FLOAT"], every["INTEGER"]]
    # The commonest tokens come first, and a longer one before any that begins it.
    alternatives = [
        f"[{re.escape(lone)}]",
        patterns.pop("VALUE_ID"),
        *(f"{word}{every['OPEN']}{every['CLOSE']}" for word in _COMMONEST_TYPES),
        patterns.pop("STRING"),
        *map(re.escape, long_signs),
        f"[{re.escape(''.join(t for t in short_signs if t not in lone))}]",
        *numbers,
        # Most words are followed by no bracket, and need not be tried as keywords.
        f"{every['BARE_ID']}+(?!{space}*+[</])",
        f"(?:{'|'.join(reversed(keywords))}|{named}|(?=<\\{{)){every['ANGLES']}",
        f"{named}<(?s:.*)",
        *(p for name, p in patterns.items() if name not in _WORD_TERMINALS and p not in numbers),
        f"(?!{every['COMMENT_MARK']}).",
    ]
    unmarked = [name for name in patterns if name not in (*marks, "SHAPE")]
    return {
        "splitter": precompile(rf"{space}*+(?:({'|'.join(alternatives)})|{every['COMMENT']}|\Z)"),
        "shape": precompile(every["SHAPE"]),
        "classifier": precompile("|".join(f"(?P<{name}>{patterns[name]})" for name in unmarked)),
        "comment": every["COMMENT"],
        "marks": marks,
        "keywords": keywords,
    }
