"""`linalg.elementwise`, which names its function in a property."""

from pyqopt.dialects.linalg.indexing import Maps
from pyqopt.dialects.linalg.matmul import parse_maps
from pyqopt.dialects.linalg.named import Named
from pyqopt.dialects.linalg.payload import ELEMENTWISE_KIND, Payload, arity_of
from pyqopt.dialects.linalg.structured import MAPS, PARALLEL, shape_of_operand
from pyqopt.ir import AffineMap, Attr, Attribute, field
from pyqopt.syntax import Parser, Printer


class Elementwise(Named, name="linalg.elementwise"):
    """Applies a scalar function to inputs that its maps may transpose and broadcast."""

    kind: Attr[str] = field(ELEMENTWISE_KIND)
    maps: Attr[Maps] = field(MAPS, key="indexing_maps", default=())

    @property
    def arity(self) -> int:
        return arity_of(self.kind)

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return (PARALLEL,) * len(shape_of_operand(self.operands[-1].type))

    @property
    def _identities(self) -> Maps:
        return (AffineMap.identity(self.num_loops),) * len(self.operands)

    @property
    def indexing_maps(self) -> Maps:
        return self.maps if "indexing_maps" in self.properties else self._identities

    def compute(self, payload: Payload) -> int:
        return payload.apply(self.kind, *range(self.arity))

    def complete(self) -> None:
        super().complete()
        self.properties.setdefault("indexing_maps", MAPS.encode(self._identities))

    @classmethod
    def parse_prefix(cls, p: Parser) -> dict[str, Attribute]:
        p.expect("kind", "=")
        start, kind = p.pos, p.attribute()
        if not ELEMENTWISE_KIND.accepts(kind):
            raise p.error("expected ElementwiseKind attribute", start)
        return {"kind": kind} | parse_maps(p)

    def print_prefix(self, out: Printer) -> str:
        text = f" kind={out.attribute(self.properties['kind'])}"
        if self.indexing_maps != self._identities:
            text += f" indexing_maps = {out.attribute(self.properties['indexing_maps'])}"
        return text
