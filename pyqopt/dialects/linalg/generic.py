"""`linalg.generic`, which writes out its maps, loops and body."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Self

from pyqopt.dialects.linalg.indexing import Maps
from pyqopt.dialects.linalg.structured import (
    MAPS,
    PARALLEL,
    REDUCTION,
    BodyBuilder,
    Segmented,
    body_of,
    parse_operands,
    tensor_types,
)
from pyqopt.ir import (
    AffineMap,
    ArrayAttr,
    Attr,
    Attribute,
    DictionaryAttr,
    Op,
    Region,
    StringAttr,
    Value,
    field,
)
from pyqopt.syntax import DialectEnum, Parser, Printer
from pyqopt.syntax.codecs import STRING, ArrayOf

ITERATOR = DialectEnum("linalg.iterator_type", [PARALLEL, REDUCTION])
ITERATORS = ArrayOf(ITERATOR)

_from_strings: dict[Attribute | None, Attribute] = {}


class Generic(Segmented, name="linalg.generic"):
    """A loop nest given by its indexing maps, iterator types and body."""

    maps: Attr[Maps] = field(MAPS, key="indexing_maps")
    iterators: Attr[tuple[str, ...]] = field(ITERATORS, key="iterator_types")
    doc: Attr[str | None] = field(STRING, default=None)
    library_call: Attr[str | None] = field(STRING, default=None)

    @classmethod
    def build(
        cls,
        inputs: Sequence[Value],
        inits: Sequence[Value],
        maps: Iterable[AffineMap],
        iterators: Iterable[str],
        body: Region | BodyBuilder,
    ) -> Self:
        """Build one, with a result for each tensor init."""
        if not isinstance(body, Region):
            body = body_of([*inputs, *inits], body)
        properties, segments = _encoded(tuple(maps), tuple(iterators)), (len(inputs), len(inits))
        return cls.create([*inputs, *inits], tensor_types(inits), properties, [body], (), segments)

    @property
    def indexing_maps(self) -> Maps:
        return self.maps

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return self.iterators

    def argument_names(self, region: Region) -> Sequence[str]:
        return ["in"] * self.segments[0] + ["out"] * self.segments[1]

    @classmethod
    def parse(cls, p: Parser) -> Op:
        start = p.pos
        is_inline = p.token == "{"
        attributes = p.attr_dict() if is_inline else dict(p.attribute_of(DictionaryAttr).entries)
        written = attributes.get("iterator_types")
        if written not in _from_strings:
            _from_strings[written] = _parse_iterators(p, written, start)
        attributes["iterator_types"] = _from_strings[written]
        more, inputs, inits = parse_operands(p)
        if p.accept("attrs"):
            p.expect("=")
            more |= p.attr_dict()
        body = p.region()
        op = cls.create(
            inputs + inits, p.arrow_types(), None, [body], (), (len(inputs), len(inits))
        )
        return op.with_attributes(attributes | more)

    def print(self, out: Printer) -> str:
        traits = _with_strings(*self.properties.items())
        text = f" {out.attribute(traits)}{self.print_operands(out)}"
        if self.attributes:
            text += f" attrs = {out.dictionary(self.attributes)}"
        return f"{text} {out.region(self.body)}{out.arrow_types(self.result_types)}"


@cache
def _encoded(maps: Maps, iterators: tuple[str, ...]) -> Mapping[str, Attribute]:
    return {"indexing_maps": MAPS.encode(maps), "iterator_types": ITERATORS.encode(iterators)}


@cache
def _with_strings(*properties: tuple[str, Any]) -> Attribute:
    """Custom syntax has the iterator types as strings."""
    entries = dict(properties)
    kinds = ITERATORS.decode(entries["iterator_types"])
    return DictionaryAttr(entries | {"iterator_types": ArrayAttr(map(StringAttr, kinds))})


def _parse_iterators(p: Parser, written: Attribute | None, start: int) -> Attribute:
    if not isinstance(written, ArrayAttr):
        raise p.error('expected "iterator_types" array attribute', start)
    kinds = []
    for item in written:
        kind = item.value if isinstance(item, StringAttr) else str(item)
        if ITERATOR.accepts(item):
            kinds.append(item)
        elif kind in ITERATOR.cases:
            kinds.append(ITERATOR.encode(kind))
        else:
            raise p.error(f"unexpected iterator_type ({kind})")
    return ArrayAttr(kinds)
