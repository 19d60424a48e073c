"""Seeded damage to MLIR text: blind cuts and swaps, and changes that are likely still to parse."""

import re
from collections import defaultdict
from itertools import pairwise

TOKEN = re.compile(
    r"""\s*(?:
      (?P<string>"(?:[^"\\\n]|\\.)*")
    | (?P<value>%[\w$.-]+(?:\#\d+)?)
    | (?P<block>\^[\w$.-]+)
    | (?P<symbol>@[\w$.]+)
    | (?P<alias>[#!][\w$.]+)
    | (?P<size>(?:\d+|\?)(?=x))
    | (?P<times>x(?=[\d?[!]|[su]?i\d|b?f\d|index|vector|complex))
    | (?P<float>\d+\.\d*(?:[eE][-+]?\d+)?)
    | (?P<integer>\d+|\?)
    | (?P<scalar>(?:[su]?i\d+|b?f\d\w*|index)\b)
    | (?P<container>(?:tensor|memref|vector)(?=<))
    | (?P<input>[ds]\d\b)
    | (?P<op>[a-z_]+\.[\w.]+)
    | (?P<word>\w+)
    | (?P<mark>->|\S))""",
    re.VERBOSE,
)
TYPE = re.compile(
    r"\b(?:tensor|memref|vector)<(?:->|[^<>]|<(?:->|[^<>])*>)*>|(?<![\w%])(?:[if]\d+|index)\b"
)
ATTRIBUTE = re.compile(
    r"\b(?:array|dense|affine_map|strided)<(?:->|[^<>])*>|\[[^][]*\]|#[\w.]+(?:<[^<>]*>)?"
    r"|(?<=\w = )-?[\d.]+(?: : \w+)?"
)
EXTREMES = "-1 0 1 2 3 64 2147483648 9223372036854775807 -9223372036854775807 99999999999999999999"
SPARE = {
    "integer": [*EXTREMES.split(), "-9223372036854775808", "?"],
    "size": "0 1 2 ? ? [4] 4294967296 9223372036854775807".split(),
    "float": "0.0 -0.0 1.0e400 0x7FC00000 0x7FF0000000000000".split(),
    "scalar": "i0 i1 i7 si8 ui32 i128 index f16 bf16 f80 f8E8M0FNU f4E2M1FN complex<f32>".split(),
    "container": ["tensor", "memref", "vector"],
    "mark": list("()[]{}<>,:=-*"),
}
SPARE_TYPES = (
    "index i1 f32 none tuple<> complex<f32> tensor<f32> tensor<*xf32> tensor<0xf32> tensor<?xi1> "
    "memref<f32> memref<*xf32> memref<?xindex> vector<f32> vector<[4]xi1> !test.opaque"
).split()
SPARE_ATTRIBUTES = [
    *("[]", "[0]", "[[]]", "[1, 0]", "unit", '"text"', "@name", "-1", "1.5", "{}", "i32"),
    *("array<i64>", "array<i32: 0>", "array<i64: -1, 7>", "dense<0>", "affine_map<() -> ()>"),
    *("affine_map<(d0) -> (d0 floordiv 0)>", "affine_map<(d0, d1)[s0] -> (d1 * s0, 0)>"),
]


def mutate(text, rng):
    """`text` with one to three changes."""
    changes = BLIND if rng.random() < 0.3 else LIKELY_TO_PARSE
    for _ in range(rng.choice((1, 1, 1, 2, 3))):
        changed = (rng.choice(changes)(text, rng) for _ in range(20))
        text = next((each for each in changed if each and each != text), text)
    return text


def _stretch(text, rng):
    """The start and end of a few tokens in a row."""
    ends = [0, *(match.end() for match in TOKEN.finditer(text))]
    first = rng.randrange(len(ends))
    return ends[first], ends[min(first + rng.choice((1, 1, 1, 2, 2, 3, 8)), len(ends) - 1)]


def cut(text, rng):
    start, end = _stretch(text, rng)
    return text[:start] + (text[end:] if rng.random() < 0.9 else "")


def swap(text, rng):
    a, b, c, d = sorted(_stretch(text, rng) + _stretch(text, rng))
    return text[:a] + text[c:d] + text[b:c] + text[a:b] + text[d:]


def repeat(text, rng):
    start, end = _stretch(text, rng)
    return text[:end] + text[start:end] * rng.choice((1, 1, 1, 2, 30)) + text[end:]


def replace(text, rng):
    (start, end), (other, other_end) = _stretch(text, rng), _stretch(text, rng)
    spare = " " + rng.choice(rng.choice([*SPARE.values(), SPARE_TYPES, SPARE_ATTRIBUTES]))
    return text[:start] + rng.choice((spare, text[other:other_end])) + text[end:]


def _substitute(text, rng, spans, spare):
    """Put a peer or a spare in one span, or in all that read the same, to keep types in step."""
    if not spans:
        return None
    start, end = rng.choice(spans)
    old = text[start:end]
    new = rng.choice(spare) if spare and rng.random() < 0.6 else text[slice(*rng.choice(spans))]
    everywhere = spare and rng.random() < 0.5
    for span in reversed(spans if everywhere else [(start, end)]):
        if text[slice(*span)] == old:
            text = text[: span[0]] + new + text[span[1] :]
    return text


def _change_token(*kinds):
    def change(text, rng):
        spans = defaultdict(list)
        for match in TOKEN.finditer(text):
            # Renaming a definition could only give an undefined name.
            if match.lastgroup != "value" or not text.startswith((" =", ":"), match.end()):
                spans[match.lastgroup].append(match.span(match.lastgroup))
        kind = rng.choice(kinds)
        return _substitute(text, rng, spans[kind], SPARE.get(kind))

    return change


def change_type(text, rng):
    return _substitute(text, rng, [match.span() for match in TYPE.finditer(text)], SPARE_TYPES)


def change_attribute(text, rng):
    spans = [match.span() for match in ATTRIBUTE.finditer(text)]
    return _substitute(text, rng, spans, SPARE_ATTRIBUTES)


def change_list(text, rng):
    """Drop or repeat what stands between a comma and the next comma or bracket."""
    marks = [match.start() for match in re.finditer(r"[],)}>\n]", text)]
    items = [(start, end) for start, end in pairwise(marks) if text[start] == ","]
    start, end = rng.choice(items or [(0, 0)])
    return text[:start] + text[start:end] * rng.choice((0, 2)) + text[end:]


def change_line(text, rng):
    """Drop, move or repeat a line."""
    lines = text.split("\n")
    line = lines.pop(rng.randrange(len(lines)))
    for _ in range(rng.randrange(3)):
        lines.insert(rng.randint(0, len(lines)), line)
    return "\n".join(lines)


BLIND = [cut, swap, repeat, replace]
LIKELY_TO_PARSE = [
    *[_change_token("value"), _change_token("integer", "float"), change_type] * 2,
    _change_token("size"),
    _change_token("scalar", "scalar", "container"),
    _change_token("block", "symbol", "alias", "input", "op", "string", "word"),
    change_attribute,
    change_list,
    change_line,
]
