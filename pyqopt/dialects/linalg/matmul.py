"""`linalg.matmul`, and the base of contractions that can be given their indexing maps."""

from pyqopt.dialects.linalg.indexing import Maps
from pyqopt.dialects.linalg.named import Named
from pyqopt.dialects.linalg.payload import TYPE_FN, Payload
from pyqopt.dialects.linalg.structured import MAPS, PARALLEL, REDUCTION
from pyqopt.ir import AffineMap, Attr, Attribute, field
from pyqopt.syntax import Parser, Printer


def projections(loops: str, *operands: str) -> Maps:
    """Maps in Einstein's notation, where each loop is a letter."""
    return tuple(AffineMap.projection(len(loops), map(loops.index, each)) for each in operands)


def parse_maps(p: Parser) -> dict[str, Attribute]:
    """`indexing_maps = [...]`, or nothing."""
    if not p.accept("indexing_maps"):
        return {}
    p.expect("=")
    start, maps = p.pos, p.attribute()
    if not MAPS.accepts(maps):
        raise p.error("expected affine map attribute in each element of indexing_maps", start)
    return {"indexing_maps": maps}


class Contraction(Named):
    """`out += a * b`, under maps that may transpose and broadcast."""

    maps: Attr[Maps] = field(MAPS, key="indexing_maps", default=())
    cast: Attr[str] = field(TYPE_FN, default="cast_signed")

    @property
    def indexing_maps(self) -> Maps:
        return self.maps

    @property
    def has_default_maps(self) -> bool:
        return self.properties.get("indexing_maps") is self.schema.stored_defaults.get(
            "indexing_maps"
        )

    def compute(self, payload: Payload) -> int:
        return payload.multiply_accumulate(self.cast)

    def verify(self) -> None:
        super().verify()
        if self.schema.stored_defaults and self.has_default_maps:
            return
        if len(self.maps) != 3:
            raise self.error("Indexing_map attribute must have 3 affine maps.")
        self.verify_maps()

    def verify_maps(self) -> None:
        """Check three maps that are not the default ones."""
        raise NotImplementedError

    @classmethod
    def parse_prefix(cls, p: Parser) -> dict[str, Attribute]:
        return parse_maps(p)

    def print_prefix(self, out: Printer) -> str:
        if self.has_default_maps:
            return ""
        return f" indexing_maps = {out.attribute(self.properties['indexing_maps'])}"


_PLAIN = projections("mnk", "mk", "kn", "mn")


class Matmul(Contraction, name="linalg.matmul"):
    """Adds the product of two matrices to a third."""

    maps: Attr[Maps] = field(MAPS, key="indexing_maps", default=_PLAIN, stored=True)

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return PARALLEL, PARALLEL, REDUCTION

    def verify_maps(self) -> None:
        for map, plain in zip(self.maps[:2], _PLAIN, strict=False):
            if not map.used_dims <= plain.used_dims:
                raise self.error("Unexpected dim expression in map result.")
            if len(map.results) < 2 and map.used_dims != {2}:
                raise self.error("Invalid broadcast requested, should be (d2).")
