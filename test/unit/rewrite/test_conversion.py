"""Type conversion, on a small dialect of wrapped integers."""

import pytest

import pyqopt
from pyqopt import Conversion, Diagnostic, Op, Operand, Result, TypeConverter, ir
from pyqopt.dialects import arith, builtin, cf, func, index
from pyqopt.interp import Fault, Unsupported, run_function

pyqopt.Dialect("boxes")


class Box(pyqopt.TypeDef, name="boxes.box"):
    def representation(self):
        return ir.I32


class Pair(pyqopt.TypeDef, name="boxes.pair"):
    pass


class Nothing(pyqopt.TypeDef, name="boxes.nothing"):
    pass


class Twice(Op, name="boxes.twice", traits=[ir.Pure]):
    source: Operand
    result: Result = pyqopt.inferred(pyqopt.like("source"))
    syntax = "$source attr-dict `:` type($source)"


class Quadruple(Twice, name="boxes.quadruple"):
    pass


class Join(Op, name="boxes.join", traits=[ir.Pure]):
    first: Operand
    second: Operand
    result: Result = pyqopt.inferred(Pair())
    syntax = "$first `,` $second attr-dict `:` type($first) `,` type($second)"


class Second(Op, name="boxes.second", traits=[ir.Pure]):
    pair: Operand = pyqopt.field(type=Pair())
    result: Result = pyqopt.inferred(ir.I32)
    syntax = "$pair attr-dict"


class Opaque(Op, name="boxes.opaque"):
    source: Operand
    result: Result


pyqopt.evaluator(Twice)(lambda op, x: 2 * x.astype(int))
pyqopt.evaluator(Quadruple)(lambda op, x: 4 * x.astype(int))

TYPES = TypeConverter()
TYPES.on(Box)(Box.representation)
TYPES.on(Pair)(lambda type: [ir.I32, ir.I32])
TYPES.on(Nothing)(lambda type: [])
ALIASES = "!b = !boxes.box !p = !boxes.pair !n = !boxes.nothing "


def lowering(**options):
    conversion = Conversion(TYPES, **options)
    conversion.on(Join)(lambda op, rw: rw.replace(op, rw[op.operands]))
    conversion.on(Second)(lambda op, rw: rw.replace(op, rw.parts(op.pair)[1]))
    conversion.on(Quadruple)(lambda op, rw: rw.replace(op, Twice(rw.add(Twice(op.source)))))
    conversion.on(Twice)(lambda op, rw: rw.replace(op, arith.AddI(rw[op.source], rw[op.source])))
    return conversion


def converted(text, *conversions):
    module = pyqopt.parse(ALIASES + text, allow_unregistered=True)
    for conversion in conversions or [lowering(illegal=["boxes", Box, Pair, Nothing])]:
        conversion.apply(module, pyqopt.Rewriter())
        pyqopt.verify(module)
    return module


def casts(module):
    return len(list(module.walk(builtin.UnrealizedConversionCast)))


def run(program, *arguments):
    return [each.tolist() for each in run_function(program, arguments, "f").results]


BODIES = {
    "call": "%r = call @g(%x) : (!b) -> !b",
    "indirect": "%g = constant @g : (!b) -> !b  %r = call_indirect %g(%x) : (!b) -> !b",
    "made by a pattern": "%r = boxes.quadruple %x : !b",
    "select": "%y = boxes.twice %x : !b  %r = arith.select %c, %y, %x : !b",
    "poison": "%y = ub.poison : !b  %r = arith.select %c, %x, %y : !b",
    "for": """%r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %x) -> !b {
        %y = boxes.twice %a : !b  scf.yield %y : !b }""",
    "affine": """%r = affine.for %i = 0 to 3 iter_args(%a = %x) -> !b {
        %y = boxes.twice %a : !b  affine.yield %y : !b }""",
    "if": """%r = scf.if %c -> !b { %y = boxes.twice %x : !b  scf.yield %y : !b }
        else { scf.yield %x : !b }""",
    "switch": """%r = scf.index_switch %c1 -> !b
        case 1 { %y = boxes.twice %x : !b  scf.yield %y : !b } default { scf.yield %x : !b }""",
    "while": """%r, %n = scf.while (%i = %c0, %a = %x) : (index, !b) -> (!b, index) {
        %go = index.cmp ult(%i, %c2)  scf.condition(%go) %a, %i : !b, index
      } do { ^bb0(%a: !b, %i: index):
        %y = boxes.twice %a : !b  %j = index.add %i, %c1  scf.yield %j, %y : index, !b }""",
    "parallel": """%r = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init(%x) -> !b {
        scf.reduce(%x : !b) { ^bb0(%a: !b, %b: !b):
          %y = boxes.twice %a : !b  scf.reduce.return %y : !b } }""",
    "forall": """%e = tensor.empty() : tensor<2x!b>
      %t = scf.forall (%i) in (2) shared_outs(%o = %e) -> tensor<2x!b> {
        %s = tensor.splat %x : tensor<1x!b>
        scf.forall.in_parallel {
          tensor.parallel_insert_slice %s into %o[%i] [1] [1] : tensor<1x!b> into tensor<2x!b> } }
      %r = tensor.extract %t[%c1] : tensor<2x!b>""",
    "blocks out of order": """%r = scf.execute_region -> !b { cf.br ^def(%x : !b)
      ^use: %z = boxes.twice %y : !b  scf.yield %z : !b
      ^dead(%d: !b): cf.br ^def(%d : !b)
      ^def(%a: !b): %y = boxes.twice %a : !b  cf.cond_br %c, ^use, ^def(%y : !b) }""",
    "memref": """%m = memref.alloca() : memref<2x!b, 1>  memref.store %x, %m[%c1] : memref<2x!b, 1>
      %r = affine.load %m[1] : memref<2x!b, 1>""",
    "global": """%m = memref.get_global @state : memref<!b>  memref.store %x, %m[] : memref<!b>
      %r = memref.load %m[] : memref<!b>""",
    "linalg": """%e = tensor.empty() : tensor<2x!b>
      %t = linalg.fill ins(%x : !b) outs(%e : tensor<2x!b>) -> tensor<2x!b>
      %u = linalg.map ins(%t : tensor<2x!b>) outs(%e : tensor<2x!b>) (%a: !b, %o: !b) {
        %y = boxes.twice %a : !b  linalg.yield %y : !b }
      %p = tensor.pad %u low[1] high[0] { ^bb0(%i: index): tensor.yield %x : !b }
        : tensor<2x!b> to tensor<3x!b>
      %r = tensor.extract %p[%c1] : tensor<3x!b>""",
}


def function_of(body):
    return f"""func.func private @g(%x: !b) -> !b {{ %y = boxes.twice %x : !b  return %y : !b }}
    memref.global "private" @state : memref<!b> = uninitialized
    func.func @f(%x: !b, %c: i1) -> !b {{
      %c0 = index.constant 0  %c1 = index.constant 1  %c2 = index.constant 2
      {body}
      return %r : !b }}"""


@pytest.mark.parametrize("name", BODIES)
def test_structure_needs_no_pattern(name):
    text = function_of(BODIES[name])
    module = converted(text)
    assert casts(module) == 0
    assert run(module, 5, 1) == run(ALIASES + text, 5, 1)


@pytest.mark.parametrize("name", BODIES)
@pytest.mark.parametrize("order", [1, -1])
def test_partial_conversions_leave_casts_that_the_next_removes(name, order):
    text = function_of(BODIES[name])
    steps = [lowering(is_structural=False), Conversion(TYPES)][::order]
    half = converted(text, steps[0])
    assert casts(half)
    assert run(half, 5, 1) == run(ALIASES + text, 5, 1)
    assert casts(converted(text, *steps)) == 0


def test_one_to_many_and_to_none():
    module = converted("""
      func.func private @g(%n: !n, %p: !p {my.note}, %k: i32) -> (!n, !p, i32) {
        %true = arith.constant true
        %q = boxes.join %k, %k : i32, i32
        %s = arith.select %true, %p, %q : !p
        cf.switch %k : i32, [default: ^a(%q, %n : !p, !n), 3: ^a(%s, %n : !p, !n)]
      ^a(%r: !p, %m: !n):
        cf.cond_br %true, ^b(%r : !p), ^b(%q : !p)
      ^b(%t: !p):
        return %m, %t, %k : !n, !p, i32 }
      func.func @f(%a: i32, %b: i32) -> (i32, i32) {
        %c0 = index.constant 0  %c1 = index.constant 1
        %n = ub.poison : !n
        %p = boxes.join %a, %b : i32, i32
        %r:3 = scf.for %i = %c0 to %c1 step %c1 iter_args(%m = %n, %q = %p, %k = %a)
            -> (!n, !p, i32) {
          %s:3 = func.call @g(%m, %q, %k) : (!n, !p, i32) -> (!n, !p, i32)
          scf.yield %s#0, %s#1, %s#2 : !n, !p, i32 }
        %second = boxes.second %r#1
        return %second, %r#2 : i32, i32 }""")
    assert casts(module) == 0
    assert "@g(%arg0: i32 {my.note}, %arg1: i32 {my.note}, %arg2: i32) -> (i32, i32, i32)" in str(
        module
    )
    assert (run(module, 3, 8), run(module, 4, 8)) == ([8, 3], [4, 4])


@pytest.mark.parametrize(
    ("illegal", "reason"),
    [
        ("boxes", "no pattern"),
        (Opaque, "no pattern"),
        (lambda op: op.name == "boxes.opaque", "no pattern"),
        (Box, "still has the type 'tensor<2x!boxes.box>'"),
    ],
)
def test_what_must_be_gone_is_reported(illegal, reason):
    text = """func.func @f(%x: tensor<2x!b>) {
        %y = "boxes.opaque"(%x) : (tensor<2x!b>) -> i8  return }"""
    with pytest.raises(Diagnostic, match=r"failed to legalize operation 'boxes\.opaque'") as error:
        converted(text, lowering(illegal=[illegal]))
    assert reason in error.value.notes[0].message


def test_a_pattern_for_one_value_refuses_several():
    with pytest.raises(Diagnostic, match=r"failed to legalize operation 'boxes\.twice'"):
        converted("func.func @f(%x: !p) { %y = boxes.twice %x : !p  return }")


def test_a_block_that_an_unknown_op_branches_to_stays():
    text = """func.func @f(%x: !b) -> !b { "other.br"(%x)[^a] : (!b) -> ()
        ^a(%y: !b): return %y : !b }"""
    assert "^bb1(%1: !boxes.box)" in str(converted(text, lowering()))


def narrowing():
    types = TypeConverter()
    types.on(ir.IndexType)(lambda type: ir.I32)
    types.on(ir.IntegerType)(lambda type: ir.I32 if type is ir.I64 else None)
    return types


def test_indices_bounds_and_memory_spaces_keep_their_types():
    text = """func.func @f(%m: memref<4xindex, 1>, %n: index) {
        scf.for %i = %n to %n step %n { memref.store %i, %m[%i] : memref<4xindex, 1> }  return }"""
    printed = str(converted(text, Conversion(narrowing())))
    assert "(%arg0: memref<4xi32, 1>, %arg1: i32)" in printed
    assert "memref.store %1, %arg0[%arg2] : memref<4xi32, 1>" in printed


def test_a_global_with_data_keeps_its_type():
    text = """memref.global @g : memref<i64> = dense<1>
      func.func @f() -> memref<i64> { %m = memref.get_global @g : memref<i64>
        return %m : memref<i64> }"""
    assert "%0 : memref<i64> to memref<i32>" in str(converted(text, Conversion(narrowing())))


def test_one_to_one_keeps_properties_or_declines():
    text = """func.func @f(%x: index, %y: i64) -> (i1, i64, i64) {
        %a = index.add %x, %x {note}  %c = index.cmp ult(%a, %x)
        %s = arith.addi %y, %y overflow<nsw> : i64  %t = arith.muli %y, %y overflow<nsw> : i64
        cf.br ^a(%t : i64)  ^a(%u: i64): return %c, %s, %u : i1, i64, i64 }"""
    table = Conversion(narrowing())
    table.one_to_one({index.Add: arith.AddI, index.Cmp: arith.CmpI, arith.AddI: arith.OrI})
    table.one_to_one({arith.MulI: arith.AndI, cf.Branch: cf.Branch}, dropping=["overflow_flags"])
    printed = str(converted(text, table))
    assert "arith.ori %arg0, %arg0 {note} : i32" in printed
    assert "arith.cmpi ult" in printed
    assert "overflow<nsw> : i64" in printed
    assert "arith.andi %arg1, %arg1 : i32" in printed


def test_a_calling_convention_passes_a_value_in_pieces():
    conversion = lowering(illegal=[Box])

    @conversion.on(func.Func)
    def in_two_terms(op, rw):
        op.function_type = ir.FunctionType([ir.I32] * 2, [ir.I32])
        rw.retype_arguments(
            op.body.block, [[ir.I32] * 2], lambda type, terms: [rw.add(arith.AddI(*terms))]
        )
        rw.convert_operands(op.returns[0])

    text = "func.func @f(%x: !b) -> !b { %y = boxes.twice %x : !b  return %y : !b }"
    assert run(converted(text, conversion), 3, 4) == [14]


def test_a_long_chain_needs_no_recursion():
    chain = "\n".join(f"%v{n + 1} = boxes.twice %v{n} : !b" for n in range(12_000))
    assert casts(converted(f"func.func @f(%v0: !b) -> !b {{ {chain} return %v12000 : !b }}")) == 0


OPAQUE = """func.func @f(%x: !b) -> tensor<2xi8> {
    %y = "boxes.opaque"(%x) : (!b) -> tensor<2xi8>  return %y : tensor<2xi8> }"""


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda op, x: [1, 2, 3], "gives 3 for"),
        (lambda op, x: [0.5, 1], "gives float64 for"),
        (lambda op, x: None, "gives object for"),
        (lambda op, x: 1 // 0, "raised ZeroDivisionError"),
    ],
)
def test_a_wrong_evaluator_is_a_located_error(function, message):
    pyqopt.evaluator(Opaque)(function)
    with pytest.raises(Unsupported, match=f"'boxes.opaque' op has an evaluator that {message}"):
        run(ALIASES + OPAQUE, 1)


def test_an_evaluator_wraps_integers_and_spreads_poison():
    pyqopt.evaluator(Opaque)(lambda op, x: [int(x), 257])
    assert run(ALIASES + OPAQUE, 255) == [[-1, 1]]
    with pytest.raises(Fault, match="poison"):
        run(ALIASES + function_of("%y = ub.poison : !b  %r = boxes.twice %y : !b"), 1, 1)


@pytest.mark.parametrize("name", ["for", "linalg", "global"])
def test_the_check_follows_a_lowering_and_catches_a_wrong_one(name, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    class Lower(pyqopt.Pass):
        def run(self, root, rw):
            conversion.apply(root, rw)

    text = ALIASES + function_of(BODIES[name])
    text = text.replace("return %r", "%s = boxes.twice %r : !b  return %s")
    conversion = lowering()
    pyqopt.run_pipeline(pyqopt.parse(text), Lower(), verify_semantics=True)
    conversion = Conversion(TYPES)
    conversion.one_to_one({Twice: Quadruple})
    with pytest.raises(Diagnostic, match="changed the meaning of @f"):
        pyqopt.run_pipeline(pyqopt.parse(text), Lower(), verify_semantics=True)
