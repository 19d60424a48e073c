"""Attributes that IREE prints without their name where the op implies it."""

from pyqopt.ir import Attribute
from pyqopt.syntax import Parser, Printer, parse_attribute
from pyqopt.syntax.codecs import SpelledCodec
from pyqopt.syntax.lexer import balanced_end

PIPELINE_LAYOUT = "hal.pipeline.layout"


def parse_implied(p: Parser, name: str) -> Attribute:
    """Any attribute, or `<...>` for `#name<...>`."""
    if p.token != "<":
        return p.attribute()
    source, first = p.source, p.pos
    start = source.offset(first)
    end = balanced_end(source.text, start)
    if end is None:
        raise p.error("unbalanced '<' character in pretty dialect name")
    while source.offset(p.pos) < end:
        p.pos += 1
    key = (name, source.text[start:end])
    if key not in p.spelled:
        p.spelled[key] = parse_attribute("#" + "".join(key), tuple(p.aliases.items()))
    attribute: Attribute = p.spelled[key]
    return attribute


class _Layout(SpelledCodec):
    def parse(self, p: Parser) -> Attribute:
        return parse_implied(p, PIPELINE_LAYOUT)

    def print(self, value: Attribute, out: Printer) -> str:
        return out.attribute(value)


LAYOUT = _Layout()
