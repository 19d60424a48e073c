"""One `shapes` entry for a plug-in's op serves every consumer of sizes."""

import numpy as np
import pytest

import pyqopt
from pyqopt import ir
from pyqopt.analysis.bounds import lower_bound, upper_bound
from pyqopt.analysis.preconditions import meets_precondition
from pyqopt.analysis.shapes import Choice, Shapes, dim, formula, shapes, total
from pyqopt.interp import check_pipeline, run_function
from pyqopt.interp.calls import as_module
from pyqopt.interp.faults import Fault
from pyqopt.interp.machine import evaluate
from pyqopt.interp.values import Data
from pyqopt.ir import Op, Operand, Result


class Interleave(Op, name="sized.interleave", traits=[ir.Pure]):
    """a0 b0 a1 b1 ... an, so `a` has one element more than `b`."""

    a: Operand[ir.ShapedType]
    b: Operand[ir.ShapedType]
    result: Result[ir.ShapedType]
    syntax = "$a `,` $b attr-dict `:` functional-type(operands, results)"


@shapes.of(Interleave)
def interleaved_shape(op):
    a, b = dim(op.a, 0), dim(op.b, 0)
    return Shapes([[total([a, b])]], equal=[(a, formula(lambda n: n + 1, b))])


class Either(Op, name="sized.either", traits=[ir.Pure]):
    """Has half the size of one operand, rounded up, or the size of the other."""

    condition: Operand
    a: Operand[ir.ShapedType]
    b: Operand[ir.ShapedType]
    result: Result[ir.ShapedType]


@shapes.of(Either)
def either_shape(op):
    half = formula(lambda n: (n + 1) // 2, dim(op.a, 0))
    return Shapes([[Choice(op.condition, half, dim(op.b, 0))]])


T, M = "tensor<?xf32>", "memref<?xf32>"


def interleave(a=T, b=T, result=T):
    return f"%r = sized.interleave %a, %b : ({a}, {b}) -> {result}"


def after(text, pipeline):
    module = as_module(text)
    pyqopt.run_pipeline(module, pipeline)
    return module


def only(module, kind):
    (op,) = module.walk(kind)
    return op


def run(module, name, *arguments):
    return [int(each) for each in run_function(module, arguments, name).results]


def size_of_result(body, arguments):
    return f"""func.func @f({arguments}) -> index {{
      {body}
      %c0 = arith.constant 0 : index
      %n = tensor.dim %r, %c0 : {T}
      return %n : index
    }}"""


def test_dims_are_resolved():
    text = size_of_result(interleave(), f"%a: {T}, %b: {T}")
    module = after(text, "resolve-shaped-type-result-dims")
    assert not list(module.walk(Interleave))
    assert run(module, "f", np.zeros(4, "f"), np.zeros(3, "f")) == [7]


@pytest.mark.parametrize(("condition", "size"), [(True, 5), (False, 3)])
def test_a_choice_is_resolved(condition, size):
    either = f'%r = "sized.either"(%c, %a, %b) : (i1, {T}, {T}) -> {T}'
    text = size_of_result(either, f"%c: i1, %a: {T}, %b: {T}")
    module = after(text, "resolve-shaped-type-result-dims")
    assert run(module, "f", condition, np.zeros(9, "f"), np.zeros(3, "f")) == [size]


def of_sizes(extra):
    return as_module(f"""func.func @f(%i: index) {{
      %n = affine.min affine_map<(i) -> (i, 8)>(%i)
      %m = affine.max affine_map<(n) -> (n, 2)>(%n)
      %k = affine.apply affine_map<(m) -> (m + {extra})>(%m)
      %a = tensor.empty(%k) : {T}
      %b = tensor.empty(%m) : {T}
      {interleave()}
      return
    }}""")


def test_sizes_are_bounded():
    result = only(of_sizes(1), Interleave).result
    assert (lower_bound(result, 0), upper_bound(result, 0)) == (5, 17)


@pytest.mark.parametrize("extra", [0, 1, 2])
def test_the_equalities_are_the_precondition(extra):
    assert meets_precondition(only(of_sizes(extra), Interleave)) == (extra == 1)


def test_split_sym_dim_specializes_what_uses_the_result():
    text = f"""func.func @f(%a: {T}, %b: {T} {{sym.shape = ["n"]}}) -> {T}
        attributes {{sym.dims = {{n = {{min = 1, max = 8}}}}}} {{
      {interleave()}
      %e = linalg.exp ins(%r : {T}) outs(%r : {T}) -> {T}
      return %e : {T}
    }}"""
    module = after(text, "split-sym-dim")
    sizes = {op.results[0].type.shape for op in module.walk() if op.name == "linalg.exp"}
    assert sizes == {(3,), (17,), (ir.DYNAMIC,)}


def test_callers_allocate_the_result():
    text = f"""func.func private @g(%a: {M}, %b: {M}) -> {M} {{
      {interleave(M, M, M)}
      return %r : {M}
    }}
    func.func @f(%a: {M}, %b: {M}) -> index {{
      %r = call @g(%a, %b) : ({M}, {M}) -> {M}
      %c0 = arith.constant 0 : index
      %n = memref.dim %r, %c0 : {M}
      return %n : index
    }}"""
    module = after(text, "buffer-results-to-out-params{hoist-dynamic-allocs}")
    only(module, ir.op_class("func.call")).erase()
    assert run(module, "f", np.zeros(4, "f"), np.zeros(3, "f")) == [7]


drawn = []


@evaluate.of(Interleave)
def evaluate_interleave(op, frame):
    (a,), (b,) = frame.data(op.a).shape, frame.data(op.b).shape
    drawn.append((a, b))
    if a != b + 1:
        raise Fault("has operands whose sizes do not fit")
    return Data(np.zeros(a + b, "f"))


@pytest.mark.parametrize("a", [T, "tensor<6xf32>"])
def test_the_check_draws_sizes_that_fit(a):
    drawn.clear()
    text = f"""func.func @f(%a: {a}, %b: {T}) -> {T} {{
      {interleave(a)}
      %unused = arith.constant false
      return %r : {T}
    }}"""
    check_pipeline(text, "canonicalize")
    assert drawn and all(a == b + 1 for a, b in drawn)
    assert len(set(drawn)) > 1 if a == T else set(drawn) == {(6, 5)}
