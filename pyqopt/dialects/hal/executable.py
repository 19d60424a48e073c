"""Executables, their variants for each target, and their entry points."""

from pyqopt import ir
from pyqopt.dialects.hal.attributes import DeviceType, ExecutableTarget, PipelineLayout
from pyqopt.ir import (
    Attr,
    Attribute,
    Bodies,
    Body,
    DictionaryAttr,
    FunctionType,
    Op,
    Operands,
    Region,
    field,
)
from pyqopt.syntax import Parser, Printer
from pyqopt.syntax.codecs import INDEX_INT, STRING, SYMBOL_NAME, SYMBOL_REF
from pyqopt.syntax.value_syntax import Nested

DEVICE = DeviceType()

_IMPLIED = {"target": Nested(ExecutableTarget), "layout": Nested(PipelineLayout)}
_HEAD = ("sym_name", "sym_visibility")
_EXTRAS: tuple[str, ...] = ("objects", "sources")
_CONTAINER = [ir.IsolatedFromAbove, ir.Symbol, ir.SymbolTable]


def _parse_head(p: Parser) -> tuple[str, str]:
    visibility = p.keyword() if p.token in ("public", "private", "nested") else "public"
    return visibility, p.symbol()


def _print_head(op: Op, out: Printer) -> str:
    return f" {ir.symbol_visibility(op)} {SYMBOL_NAME.print(ir.symbol_name(op) or '', out)}"


def _parse_clause(p: Parser, keyword: str) -> Attribute:
    p.expect(keyword, "(")
    attribute = (
        _IMPLIED[keyword].parse(p) if keyword in _IMPLIED and p.token == "<" else p.attribute()
    )
    p.expect(")")
    return attribute


def _parse_setting(p: Parser) -> tuple[str, Attribute]:
    key = p.keyword()
    p.expect("=")
    return key, ir.IntegerAttr(p.integer(), ir.INDEX) if p.at_integer else p.attribute()


def _parse_function(p: Parser) -> tuple[list[ir.Type], Region]:
    """`(%device: !hal.device) -> i1 {...}`, as its result types and its body."""
    arguments = p.listed("()", p.typed_argument)
    return p.arrow_types(), p.region(arguments)


def _print_function(body: Region, results: tuple[ir.Type, ...], out: Printer) -> str:
    arguments = ", ".join(map(out.argument, body.arguments))
    return f"({arguments}){out.arrow_types(results)} {out.region(body, entry_arguments=False)}"


class Executable(
    Op, name="hal.executable", traits=[*_CONTAINER, ir.ImplicitTerminator("hal.executable_end")]
):
    """Device code, with one variant for each target."""

    sym_name: Attr[str] = field(SYMBOL_NAME)
    body: Body
    sym_visibility: Attr[str | None] = field(STRING, default=None)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        (visibility, name), attributes = _parse_head(p), p.attr_dict_with_keyword()
        return cls(name, p.region((), ExecutableEnd), visibility).with_attributes(attributes)

    def print(self, out: Printer) -> str:
        head = _print_head(self, out) + out.attr_dict(self, _HEAD, keyword=True)
        return f"{head} {out.region(self.body, terminator=False)}"


class ExecutableEnd(
    Op, name="hal.executable_end", traits=[ir.Terminator, ir.HasParent(Executable.name)]
):
    """Ends an executable."""

    syntax = "attr-dict"


class ExecutableVariant(
    Op,
    name="hal.executable.variant",
    traits=[*_CONTAINER, ir.ImplicitTerminator("hal.executable.variant_end")],
):
    """The code of an executable for one target."""

    sym_name: Attr[str] = field(SYMBOL_NAME)
    target: Attr[Attribute]
    body: Body
    sym_visibility: Attr[str | None] = field(STRING, default=None)
    objects: Attr[ir.ArrayAttr | None] = field(default=None)
    sources: Attr[DictionaryAttr | None] = field(default=None)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        (visibility, name), target = _parse_head(p), _parse_clause(p, "target")
        given = {key: _parse_clause(p, key) for key in _EXTRAS if p.token == key}
        given |= p.attr_dict_with_keyword()
        body = p.region((), ExecutableVariantEnd)
        return cls(name, target, body, visibility).with_attributes(given)

    def print(self, out: Printer) -> str:
        clauses = [key for key in ("target", *_EXTRAS) if key in self.properties]
        text = _print_head(self, out)
        text += "".join(f" {key}({out.attribute(self.properties[key])})" for key in clauses)
        text += out.attr_dict(self, (*_HEAD, *clauses), keyword=True)
        return f"{text} {out.region(self.body, terminator=False)}"


class ExecutableVariantEnd(
    Op,
    name="hal.executable.variant_end",
    traits=[ir.Terminator, ir.HasParent(ExecutableVariant.name)],
):
    """Ends a variant."""

    syntax = "attr-dict"


class ExecutableCondition(Op, name="hal.executable.condition", traits=[ir.IsolatedFromAbove]):
    """Decides, for a device, whether the variant around it may be used."""

    function_type: Attr[FunctionType]
    body: Body

    def verify(self) -> None:
        if not self.body.blocks:
            raise self.error("must have a body")
        if tuple(self.body.block.argument_types) != self.function_type.inputs:
            raise self.error("entry block arguments must match its function type")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        attributes = p.attr_dict_with_keyword()
        results, body = _parse_function(p)
        inputs = [argument.type for argument in body.arguments]
        return cls(FunctionType(inputs, results), body).with_attributes(attributes)

    def print(self, out: Printer) -> str:
        attributes = out.attr_dict(self, ["function_type"], keyword=True)
        return attributes + _print_function(self.body, self.function_type.results, out)


class ExecutableExport(Op, name="hal.executable.export", traits=[ir.IsolatedFromAbove, ir.Symbol]):
    """An entry point. Its first region gives the workgroup count.

    Present IREE adds a second region, a condition, and names both in the syntax. Its settings,
    such as `<subgroup_size = 32>`, differ by version: an export with some prints in generic form.
    """

    sym_name: Attr[str] = field(SYMBOL_NAME)
    layout: Attr[Attribute]
    bodies: Bodies
    sym_visibility: Attr[str | None] = field(STRING, default=None)
    ordinal: Attr[int | None] = field(INDEX_INT, default=None)
    condition_fallback: Attr[str | None] = field(SYMBOL_REF, default=None)

    @property
    def workgroup_count(self) -> Region:
        return self.regions[0]

    def verify(self) -> None:
        if len(self.regions) not in (1, 2):
            raise self.error(f"expected 1 or 2 regions, but found {len(self.regions)}")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        (visibility, name), ordinal, fallback = _parse_head(p), None, None
        if p.accept("ordinal"):
            p.expect("(")
            ordinal = p.integer()
            p.expect(")")
        layout = _parse_clause(p, "layout")
        condition = _parse_function(p)[1] if p.accept("condition") else Region()
        if p.accept("fallback"):
            p.expect("(")
            fallback = p.symbol()
            p.expect(")")
        regions = [_parse_function(p)[1] if p.accept("count") else Region(), condition]
        settings = dict(p.listed("<>", lambda: _parse_setting(p))) if p.token == "<" else {}
        attributes = p.attr_dict_with_keyword()
        if not any(region.blocks for region in regions):
            if p.token == "{":
                regions = [p.region()]
            elif isinstance(layout, PipelineLayout) and layout.sets is not None:
                regions = [Region()]
        op = cls(name, layout, regions, visibility, ordinal, fallback)
        op.properties.update(settings)
        return op.with_attributes(attributes)

    def print(self, out: Printer) -> str:
        text = _print_head(self, out)
        if self.ordinal is not None:
            text += f" ordinal({self.ordinal})"
        text += f" layout({out.attribute(self.layout)})"
        count, is_old = self.workgroup_count, len(self.regions) == 1
        if not is_old and self.regions[1].blocks:
            text += " condition" + _print_function(self.regions[1], (ir.I1,), out)
        if self.condition_fallback is not None:
            text += f" fallback({SYMBOL_REF.print(self.condition_fallback, out)})"
        if count.blocks and not is_old:
            text += " count" + _print_function(count, (ir.INDEX,) * 3, out)
        text += out.attr_dict(
            self, (*_HEAD, "ordinal", "layout", "condition_fallback"), keyword=True
        )
        return f"{text} {out.region(count)}" if count.blocks and is_old else text


class Return(Op, name="hal.return", traits=[ir.Pure, ir.Terminator]):
    """Leaves a region of a hal op."""

    values: Operands = field(default=())
    syntax = "attr-dict ($values^ `:` type($values))?"
