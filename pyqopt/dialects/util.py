"""The part of IREE's util dialect that states facts about integers."""

from pyqopt import ir
from pyqopt.ir import ArrayAttr, Attr, DialectAttr, Op, Operands, Results, Value, field, registry
from pyqopt.syntax import Parser, Printer, text_parser
from pyqopt.syntax.codecs import ArrayOf

_ASSUMPTION = "util.int.assumption"
_KEYS = ("umin", "umax", "udiv")


def _parse_facts(p: Parser) -> dict[str, int]:
    def parse_fact() -> tuple[str, int]:
        key = p.keyword(*_KEYS)
        p.expect("=")
        if p.kind != "INTEGER":
            return key, p.integer()
        # The facts are unsigned, so they may pass the range of `integer`.
        p.pos += 1
        return key, p.integer_at(p.pos - 1)

    return dict(p.listed("<>", parse_fact))


def _parse_body(p: Parser) -> str:
    facts = _parse_facts(p)
    return f"<{', '.join(f'{key} = {facts[key]}' for key in _KEYS if key in facts)}>"


registry.body_parsers[f"#{_ASSUMPTION}"] = _parse_body


class AssumeInt(Op, name="util.assume.int", traits=[ir.Pure]):
    """Its operands, each with a promise of its unsigned range and of a divisor.

    An operand has a row of alternatives, of which one holds.
    """

    values: Operands = field(ir.SIGNLESS_OR_INDEX)
    outputs: Results
    assumptions: Attr[tuple[tuple[DialectAttr, ...], ...]] = field(ArrayOf(ArrayOf(DialectAttr)))

    def facts(self, index: int) -> list[dict[str, int]]:
        """The alternatives for one operand, with the keys `umin`, `umax` and `udiv` if given."""
        return [_parse_facts(text_parser(each.body)) for each in self.assumptions[index]]

    def unsigned_range(self, index: int) -> tuple[int | None, int | None]:
        """The least and greatest value of one result, as far as they are promised."""
        facts = self.facts(index)
        lows, highs = ([each[key] for each in facts if key in each] for key in _KEYS[:2])
        return (
            min(lows) if facts and len(lows) == len(facts) else None,
            max(highs) if facts and len(highs) == len(facts) else None,
        )

    def verify(self) -> None:
        if self.operand_types != self.result_types:
            raise self.error("must have the types of its operands as its result types")
        if not self.operands or len(self.assumptions) != len(self.operands):
            raise self.error("expected a row of assumptions for each of one or more operands")
        if any(each.name != _ASSUMPTION for row in self.assumptions for each in row):
            raise self.error(f"expected only #{_ASSUMPTION} attributes")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        def parse_assumption() -> DialectAttr:
            return DialectAttr(_ASSUMPTION, _parse_body(p))

        def parse_row() -> tuple[Value, ArrayAttr]:
            value = p.operand()
            row = p.listed("[]", parse_assumption) if p.token == "[" else [parse_assumption()]
            return value, ArrayAttr(row)

        rows = p.separated(parse_row)
        p.expect(":")
        types = p.types()
        values = p.resolve_all([value for value, _ in rows], types)
        properties = {"assumptions": ArrayAttr(row for _, row in rows)}
        return cls.create(values, types, properties).with_attributes(p.attr_dict())

    def print(self, out: Printer) -> str:
        rows = []
        for value, row in zip(self.operands, self.assumptions, strict=True):
            text = ", ".join(each.body for each in row)
            rows.append(out.value(value) + (text if len(row) == 1 else f"[{text}]"))
        tail = f": {out.types_of(self.operands)}{out.attr_dict(self, ['assumptions'])}"
        if len(rows) == 1:
            return f" {rows[0]} {tail}"
        return f" {', '.join(f'{out.newline}    {row}' for row in rows)}{out.newline}  {tail}"
