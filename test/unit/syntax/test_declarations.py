"""Declaring dialects, types, attributes and ops, and the directives of their syntax."""

from typing import Literal

import pytest

import pyqopt
from pyqopt import Attr, AttrDef, Body, Op, Operand, Operands, Results, TypeDef, field, ir
from pyqopt.dialects import arith, gpu, hal, iree_codegen, iree_tensor_ext, tensor
from pyqopt.ir.diagnostics import DeclarationError
from pyqopt.syntax import Format
from pyqopt.syntax.codecs import FLAG, INT
from pyqopt.syntax.value_syntax import SHAPE

pyqopt.Dialect("decl")
MODE = pyqopt.DialectEnum("decl.mode", ["up", "down"], syntax="$value")
ACCESS = pyqopt.DialectEnum("decl.access", ["r", "w", "x"], everything="all", separator="|")


class Array(TypeDef, name="decl.array"):
    size: int
    element: ir.Type
    syntax = "`<` $size `x` $element `>`"

    def verify(self):
        if self.size < 0:
            raise ValueError("the size is negative")


class Grid(TypeDef, name="decl.grid"):
    shape: tuple[int, ...] = pyqopt.parameter(SHAPE)
    element: ir.Type
    syntax = "`<` $shape `` $element `>`"


class Tile(AttrDef, name="decl.tile"):
    sizes: tuple[int, ...]
    order: Literal["rows", "columns"] = "rows"
    of: Array | None = None
    note: str | None = None
    syntax = "`<` struct(params) `>`"


class Options(AttrDef, name="decl.options"):
    entries: ir.DictionaryAttr
    syntax = "`<` $entries `>`"


class Bind:
    """`(%argument = %operand) : type`"""

    @staticmethod
    def parse(p):
        (argument,), (value,) = p.assignments()
        p.expect(":")
        argument.type = p.type()
        return [argument], value, argument.type

    @staticmethod
    def print(out, arguments, value, type):
        return f"({out.assignments(arguments, [value])}) : {out.attribute(type)}"


class Let(Op, name="decl.let", traits=[ir.NoTerminator]):
    value: Operand
    body: Body
    syntax = "custom<Bind>(arguments($body), $value, type($value)) $body attr-dict"


class Launch(Op, name="decl.launch"):
    first: Operand
    rest: Operands
    outputs: Results
    threads: Attr[int | None] = field(INT, default=None)
    nowait: Attr[bool] = field(FLAG, default=False)
    syntax = """
        operands oilist(`threads` `(` $threads `)` | `nowait` $nowait) attr-dict
        `:` type(operands) `->` type(results)
    """


class Keyword:
    """`word 4`, or nothing."""

    is_optional = True

    def __init__(self, default):
        self.default = default

    def parse(self, p, word):
        return p.integer() if p.accept(word) else self.default

    def print(self, out, value, word):
        return "" if value == self.default else f"{word} {value}"


class Scan(Op, name="decl.scan", traits=[ir.NoTerminator]):
    buffer: Operand[ir.MemRefType]
    seed: Operand = field(implied=ir.element_of("buffer"))
    outputs: Results
    body: Body
    step: Attr[int] = field(INT)
    syntax = """
        $buffer `,` $seed custom<Keyword>($step, `by`) `:` checked(type($buffer))
        arrow-types($outputs) `\n` nonempty($body) attr-dict
    """
    directives = (Keyword(default=1),)


class Either(Op, name="decl.either"):
    new: Attr[int | None] = field(INT, default=None)
    old: Attr[int | None] = field(INT, default=None)
    syntax = "(`new` $new^):(`old` $old)? attr-dict"


class Show(Op, name="decl.show"):
    short: Operand[Array]
    long: Operand[Array]
    tile: Attr[Tile]
    same: Attr[Tile]
    syntax = """
        $short `,` $long $tile qualified($same) attr-dict
        `to` type($short) `,` qualified(type($long))
    """


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("!decl.array<4xi32>", "!decl.array<4 x i32>"),
        ("!decl<array< 8xf32 >>", "!decl.array<8 x f32>"),
        ("!decl.array<2 x !decl.array<3 x vector<4xf32>>>", None),
        ("!decl.grid<0x4 x ? xf32>", "!decl.grid<0x4x?xf32>"),
        ("!decl.grid<f32>", None),
        ("#decl.tile<order = rows, sizes = [1,2]>", "#decl.tile<sizes = [1, 2]>"),
        ('#decl.tile<sizes = [], order = columns, of = <4 x i8>, note = "a>b">', None),
        (
            "#decl.tile<sizes = [], of = !decl.array<4 x i8>>",
            "#decl.tile<sizes = [], of = <4 x i8>>",
        ),
        ("#decl.options<{a = 1 : i64}>", None),
        ("#decl<mode  up>", "#decl<mode up>"),
        ("#decl.access<x|r>", "#decl.access<r|x>"),
        ("#decl.access<x|w|r>", "#decl.access<all>"),
        ("#decl.access<none>", None),
    ],
)
def test_a_declared_attribute_has_one_form(written, printed):
    attribute = pyqopt.parse_attribute(written)
    assert str(attribute) == (printed or written)
    assert pyqopt.parse_attribute(str(attribute)) is attribute


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("!decl.array<-1 x i32>", "the size is negative"),
        ("!decl.array<4>", "expected 'x'"),
        ("!decl.array<4 x i32, 1>", "expected '>'"),
        ("!decl.aray<4 x i32>", "unknown type `aray` in dialect `decl`.*!decl.array"),
        ("#decl.array<4 x i32>", "unknown attribute `array`"),
        ("#decl.tile<order = rows>", "missing required parameter: sizes"),
        ("#decl.tile<sizes = [], sizes = []>", "duplicate"),
        ("#decl.access<q>", "expected one of"),
        ("#gpu.address_space<wrkgroup>", "expected one of"),
        ("#linalg.iterator<parallel>", "unknown attribute"),
        ("!decl.array<1 x " * 300 + "i8" + ">" * 300, "nested too deeply"),
    ],
    ids=lambda text: text[:30],
)
def test_a_wrong_body_is_refused(written, message):
    with pytest.raises(ir.Diagnostic, match=message):
        pyqopt.parse_attribute(written)


def test_a_type_inside_a_declared_one_can_be_replaced():
    binding = pyqopt.parse_attribute("!flow.dispatch.tensor<readonly:tensor<4xf64>>")
    narrowed = ir.replace_nested(binding, lambda each: ir.F32 if each is ir.F64 else each)
    assert str(narrowed) == "!flow.dispatch.tensor<readonly:tensor<4xf32>>"
    assert isinstance(narrowed, iree_tensor_ext.DispatchTensorType)
    assert narrowed.replace(access="readwrite").access == "readwrite"


def test_text_gives_the_declared_instance():
    assert pyqopt.parse_attribute("!decl.array<4xi32>") is Array(4, element=ir.I32)
    assert ir.DialectAttr("gpu.address_space", "< workgroup >") is gpu.WORKGROUP
    assert (gpu.WORKGROUP.name, gpu.WORKGROUP.body) == ("gpu.address_space", "<workgroup>")
    assert isinstance(ir.DialectType("other.thing", "<a  b>"), ir.OpaqueType)


def test_iree_attributes_have_typed_parameters():
    info = pyqopt.parse_attribute(
        "#iree_codegen.translation_info<pipeline = None workgroup_size = [64,2] subgroup_size = 32>"
    )
    assert isinstance(info, iree_codegen.TranslationInfo)
    assert (info.workgroup_size, info.subgroup_size) == ((64, 2), 32)
    old = "<push_constants = 0, sets = [<0, bindings = [<0, storage_buffer, ReadOnly>]>]>"
    layout = ir.DialectAttr("hal.pipeline.layout", old)
    assert isinstance(layout, hal.PipelineLayout)
    assert (layout.body, layout.sets[0].bindings[0].flags) == (old, 1)
    assert ir.DialectAttr("hal.pipeline.layout", "<of another  age>").body == "<of another  age>"


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("!async.value<!t>", "!async.value< tensor<4xf32> >", True),
        ("!spirv.array<4 x f32>", "!spirv.array<4xf32>", True),
        ("!spirv.thing<1 2>", "!spirv.thing<12>", False),
        ('!spirv.thing<"a b">', '!spirv.thing<"a  b">', False),
        ("!other.thing<a, b>", "!other.thing<a,b>", False),
    ],
)
def test_undeclared_text_of_a_known_dialect_is_compared_as_mlir_would(first, second, is_same):
    text = f"!t = tensor<4xf32>\nfunc.func private @f({first}, {second})"
    types = pyqopt.parse(text, allow_unregistered=True).children[0].function_type.inputs
    assert (types[0] is types[1]) == is_same


def parse_in_function(text):
    arguments = "%x: i8, %m: memref<i8>, %a: !decl.array<4 x i8>"
    return pyqopt.parse(f"func.func @f({arguments}) {{\n{text}\nreturn }}")


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("%0 = decl.launch %x : i8 -> i8", None),
        (
            "%0:2 = decl.launch %x, %x nowait threads(4) : i8, i8 -> i8, f32",
            "%0:2 = decl.launch %x, %x threads(4) nowait : i8, i8 -> i8, f32",
        ),
        ("decl.scan %m, %x : memref<i8> {}", "decl.scan %m, %x : memref<i8>\n    {\n    }"),
        ("%0 = decl.scan %m, %x by 2 : memref<i8> -> i8\n    {\n    }", None),
        ("%0:2 = decl.scan %m, %x : memref<i8> -> (i8, f32)\n    {\n    }", None),
        ("decl.either old 1\n", None),
        ("decl.either new 1 {old = 2 : i64}", None),
        ("decl.let (%b = %x) : i8 {\n    }", None),
        (
            "decl.show %a, %a <sizes = [1]> #decl.tile<sizes = [2]> to "
            "<4 x i8>, !decl.array<4 x i8>",
            None,
        ),
    ],
)
def test_directives(written, printed):
    module = parse_in_function(written)
    assert (printed or written) in pyqopt.print_ir(module, keep_names=True)
    assert str(pyqopt.parse(pyqopt.print_ir(module, generic=True))) == str(module)


def test_a_nonempty_region_has_a_block():
    (scan,) = parse_in_function("decl.scan %m, %x : memref<i8> {}").walk(Scan)
    assert len(scan.body.blocks) == 1


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("decl.scan %m, %x : i8 {}", ":2:20: .*invalid kind of type.*builtin.memref"),
        ("decl.scan %m, %a : memref<i8> {}", ":2:15: .*expects different type"),
        # The fault is at the op, and not at the later use.
        ("decl.scan %m, %m : memref<i8> {\n memref.load %m[] : memref<i8> }", ":2:15: "),
        ("scf.parallel () = () to () step () -> i8 {}", "got 0 operands and 1 types"),
    ],
)
def test_a_wrong_type_is_refused_where_it_is_written(written, message):
    with pytest.raises(ir.Diagnostic, match=message):
        parse_in_function(written)


def test_a_clause_comes_once():
    with pytest.raises(ir.Diagnostic, match="at most once"):
        pyqopt.parse("func.func @f(%x: i8) { %0 = decl.launch %x nowait nowait : i8 -> i8 return }")


@pytest.mark.parametrize(
    ("syntax", "message"),
    [
        ("typ($value) attr-dict", "unknown directive 'typ'.*type"),
        ("$valu attr-dict", "'valu' is not a field"),
        ("checked($value) attr-dict", "write checked"),
        ("$value", "attr-dict is missing"),
        ("($value)? attr-dict", "marked with"),
        ("$value : attr-dict", "between backticks"),
        ("custom<Nothing>($value) attr-dict", "custom<Nothing> needs an object"),
        ("type($value attr-dict", "expected '\\)'"),
    ],
)
def test_wrong_syntax_is_named(syntax, message):
    with pytest.raises(DeclarationError, match=f"in the syntax of 'decl.let': .*{message}"):
        Format(Let, syntax)


@pytest.mark.parametrize("name", ["decl.let", "math.erf", "linalg.conv_1d"])
def test_a_name_is_declared_once(name):
    with pytest.raises(DeclarationError, match=f"'{name}' is declared twice"):
        type("Again", (Op,), {"__module__": __name__}, name=name)
    assert ir.op_class(name).__name__ != "Again"


def test_a_misspelt_field_cannot_be_assigned():
    one = arith.Constant(ir.IntegerAttr(1)).result
    for op in (arith.AddI(one, one), ir.op_class("other.op").create()):
        with pytest.raises(AttributeError):
            op.lsh = one


def test_the_fields_of_a_group_come_last():
    names = [each.name for each in tensor.InsertSlice.schema.operands]
    assert names == ["source", "dest", "offsets", "sizes", "strides"]


def test_a_clone_keeps_the_resources_of_its_file():
    module = pyqopt.parse('module {}\n{-# external_resources: { tool: { key: "value" } } #-}')
    assert 'key: "value"' in pyqopt.print_ir(module.clone())
