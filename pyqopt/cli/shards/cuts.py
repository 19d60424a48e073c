"""Guesses, from the look of the text, where to cut it and whether that pays.

Only speed depends on these patterns: `reading` proves each cut with the real parser.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from itertools import pairwise

from pyqopt.cli.shards.stand_ins import needed_symbols
from pyqopt.cli.workers import OnePiece

_LONG_LINE = 2_000
"""A file whose lines are longer than this on average is not cut."""
_SAMPLED_CHARACTERS = 100_000
"""About this many characters are looked at to estimate that average."""
_LARGEST_SHARE = 0.75
"""Cutting does not pay if one shard has to work through more of the file than this."""

_NO_OPS = r"(?:[ \t\r]*+(?:(?://|[#!]).*+)?\n)*+"
"""Lines that are blank, comments or definitions of aliases."""
_MODULE = r'"?(?:builtin\.)?module\b'


def guess_cuts(text: str, count: int, with_callees: bool) -> list[int]:
    """Where up to `count` stretches of the module's body begin, and where the last one ends."""
    if count < 2:
        raise OnePiece("there is one core, or too little text")
    # Long lines are constants, which cost more to pass around than to read.
    sample = text[:: len(text) // _SAMPLED_CHARACTERS | 1]
    if sample.count("\n") < len(sample) // _LONG_LINE:
        raise OnePiece("the text is mostly constants")
    if text.endswith(("#-}", "#-}\n", "#-}\n\n")) or "distinct[" in text:
        raise OnePiece("there seem to be resources or distinct attributes")
    start, end = _body(text)
    indent = " " * (_skip(" *", text, start) - start)
    opening = re.compile(rf'\n(?={indent}(?:"?\w++\.func\b|{_MODULE}))')
    step = (end - start) // count
    found = (opening.search(text, start + step * number, end) for number in range(1, count))
    cuts = sorted({start, *(each.end() for each in found if each), end})
    loads = [stop - first for first, stop in pairwise(cuts)]
    if with_callees:
        if re.search(r'constant(?: |"\(\) <\{value = )dense', text):
            raise OnePiece("constants seem about to become globals, which all functions share")
        starts = [start, *(each.end() for each in opening.finditer(text, start, end)), end]
        loads = _loads_with_callees(text, starts, cuts)
    if len(cuts) < 3 or max(loads) > _LARGEST_SHARE * (end - start):
        raise OnePiece("the work does not seem to divide")
    return cuts


def _skip(pattern: str, text: str, start: int) -> int:
    found = re.compile(pattern).match(text, start)
    return found.end() if found else start


def _body(text: str) -> tuple[int, int]:
    """The lines inside the file's only module, or else those between its aliases."""
    start, closing = _skip(_NO_OPS, text, 0), text.rfind("\n}") + 1
    inside = _skip(rf"{_MODULE}.*+\n{_NO_OPS}", text, start)
    if start < inside <= closing and not re.compile(rf"\n{_MODULE}").search(text, start):
        return inside, closing
    return start, text.find("\n#", max(start, closing)) + 1 or len(text)


def _loads_with_callees(text: str, starts: list[int], cuts: list[int]) -> list[int]:
    """For each shard, the characters of its functions and of all that they seem to call."""
    uses: dict[str, list[str]] = {}
    sizes: dict[str, int] = {}
    names = []
    symbol, generic_name = re.compile(r"@([\w$.]+)"), re.compile(r'sym_name = "([\w$.]+)')
    for start, end in pairwise(starts):
        defined = generic_name.findall(text, start, end) if '"' in text[start : start + 8] else []
        name, *named = [*defined, *symbol.findall(text, start, end)] or [str(start)]
        uses[name], sizes[name] = named, end - start
        names.append(name)
    bounds = [bisect_left(starts, cut) for cut in cuts]
    return [sum(sizes[n] for n in needed_symbols(uses, names[i:j])) for i, j in pairwise(bounds)]
