"""Directives for the two ways to write an affine map or set with its operands."""

from collections.abc import Sequence

from pyqopt.ir import INDEX, AffineMap, IntegerSet, Value
from pyqopt.syntax import Parser, Printer


class WithInputs:
    """`#map(dims)[symbols]`. The errors, if given, are for the wrong number of either."""

    def __init__(
        self, kind: type[AffineMap | IntegerSet], wrong_dims: str = "", wrong_symbols: str = ""
    ) -> None:
        self.kind = kind
        self.wrong_dims = wrong_dims
        self.wrong_symbols = wrong_symbols or wrong_dims

    def parse(self, p: Parser) -> tuple[AffineMap | IntegerSet, list[Value]]:
        map = p.attribute_of(self.kind)
        return map, self.parse_inputs(p, map)

    def parse_inputs(self, p: Parser, map: AffineMap | IntegerSet) -> list[Value]:
        dims = p.operands_in("()", INDEX)
        symbols = p.operands_in("[]", INDEX) if p.token == "[" else []
        if self.wrong_dims and len(dims) != map.num_dims:
            raise p.error(self.wrong_dims, p.op_name)
        if self.wrong_symbols and len(symbols) != map.num_symbols:
            raise p.error(self.wrong_symbols, p.op_name)
        return dims + symbols

    def print(self, out: Printer, map: AffineMap | IntegerSet, operands: Sequence[Value]) -> str:
        text = f"{out.attribute(map)}({out.values(operands[: map.num_dims])})"
        symbols = operands[map.num_dims :]
        return f"{text}[{out.values(symbols)}]" if symbols else text


class Subscripts:
    """`%memref[%i + symbol(%n), 2]`: a memref, a map and the map's operands."""

    @staticmethod
    def parse(p: Parser) -> tuple[Value, AffineMap, list[Value]]:
        return p.operand(), *p.affine_map_of_operands()

    @staticmethod
    def print(out: Printer, memref: Value, map: AffineMap, indices: Sequence[Value]) -> str:
        return f"{out.value(memref)}[{', '.join(out.affine_exprs(map, indices))}]"
