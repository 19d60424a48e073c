"""Other spellings of declared attributes, mistakes in declarations, and released names."""

import pickle

import pytest

import pyqopt
from pyqopt import Attr, Op, Operand, Result, TypeDef, inferred, ir, like, parameter
from pyqopt.ir import registry
from pyqopt.ir.diagnostics import DeclarationError
from pyqopt.syntax import codecs

pyqopt.Dialect("slip")


class Row(TypeDef, name="slip.row"):
    size: int
    element: ir.Type
    syntax = "`<` $size `` `x` `` $element `>`"


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("[#arith.fastmath<fast> : i32]", "[#arith.fastmath<fast>]"),
        ("#dma.completed_token : !dma.token", "#dma.completed_token"),
        ('#vector.kind<"add">', "#vector.kind<add>"),
        ('#arith.fastmath<"nnan", ninf>', "#arith.fastmath<nnan,ninf>"),
        ("#ub.poison<>", "#ub.poison"),
        ("!slip.row<0xf32>", "!slip.row<0xf32>"),
        ("!slip.row<0xi8>", "!slip.row<0xi8>"),
    ],
)
def test_other_spellings(text, printed):
    module = pyqopt.parse(f"module attributes {{slip.a = {text}}} {{}}")
    assert str(module.attributes["slip.a"]) == printed


def test_text_gives_the_declared_attribute():
    parsed = pyqopt.parse_attribute("#gpu<dim x>")
    assert ir.DialectAttr("gpu", "<dim x>") is parsed
    assert ir.DialectAttr(parsed.name, parsed.body) is parsed
    assert pickle.loads(pickle.dumps(parsed)) is parsed
    assert ir.DialectAttr("gpu", "<thread<x>>") is pyqopt.parse_attribute("#gpu.thread<x>")


def test_a_plugin_may_describe_one_of_our_enumerations():
    codec = codecs.DialectEnum("gpu.address_space", ["global", "workgroup"])
    assert codec.encode("global") is pyqopt.parse_attribute("#gpu.address_space<global>")
    with pytest.raises(DeclarationError, match="declared twice"):
        codecs.DialectEnum("vector.kind", ["other"])


def test_released_names():
    assert isinstance(codecs.DialectFlags("slip.flags", ["a", "b"]), codecs.DialectFlags)
    assert ir.Interface(package="my.package").get(pyqopt.parse("")) is None
    assert pyqopt.PatternSet(package="my.package").matching(pyqopt.parse("")) == []


def test_a_body_parser_needs_no_dialect(monkeypatch):
    def parse_body(p):
        return f"<{p.listed('<>', p.integer)[0]}>"

    monkeypatch.setitem(registry.body_parsers, "!nowhere.q", parse_body)
    module = pyqopt.parse("func.func private @f(!nowhere.q< 1 >)", allow_unregistered=True)
    assert "!nowhere.q<1>" in str(module)


def test_mistakes_in_a_type():
    with pytest.raises(DeclarationError, match="takes a codec"):
        parameter(int)
    with pytest.raises(DeclarationError, match="not a name of the form"):
        type("T", (TypeDef,), {}, name="!slip.t")
    with pytest.raises(DeclarationError, match="write the name as"):
        type("T", (TypeDef,), {"name": "slip.t"})
    with pytest.raises(DeclarationError, match="reserved name"):
        type("T", (TypeDef,), {"__annotations__": {"print": int}}, name="slip.t")

    class Maybe(TypeDef, name="slip.maybe"):
        size: int
        syntax = "`<` ($size^)? `>`"

    with pytest.raises(DeclarationError, match="needs a default"):
        pyqopt.parse_attribute("!slip.maybe<>")


def test_mistakes_in_an_op():
    with pytest.raises(DeclarationError, match="'sorce', which is not a field"):

        class Misspelt(Op, name="slip.misspelt"):
            source: Operand
            result: Result = inferred(like("sorce"))

    with pytest.raises(DeclarationError, match="needs a codec"):

        class NoCodec(Op, name="slip.no_codec"):
            count: Attr[int]
