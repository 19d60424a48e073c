"""What the check accepts as the same meaning, and how it finds inputs."""

import numpy as np
import pytest
from support.programs import generate

from pyqopt import ir
from pyqopt.interp import check_pipeline
from pyqopt.interp.calls import as_module, find_function
from pyqopt.interp.check.compare import difference
from pyqopt.interp.check.inputs import Inputs
from pyqopt.interp.check.subject import Subject
from pyqopt.interp.values import Data
from pyqopt.rewrite import Pass


class Become(Pass, name="become-next-version"):
    """Replace the module's contents by `next_version`."""

    next_version = ""

    def run(self, root, rw):
        for op in root.body.block.ops:
            op.erase()
        for op in as_module(Become.next_version).body.block.ops:
            root.body.block.insert(op.detach())


def compare(before, after, **options):
    Become.next_version = after
    return check_pipeline(before, "become-next-version", **options)


def returning(*lines, arguments="", type="i32"):
    return f"func.func @f({arguments}) -> {type} {{ {' '.join(lines)} return %r : {type} }}"


PARTLY_UNDEFINED = returning(
    "%u = ub.poison : i32",
    "%r = tensor.from_elements %x, %u : tensor<2xi32>",
    arguments="%x: i32",
    type="tensor<2xi32>",
)
DEFINED = returning(
    "%r = tensor.splat %x : tensor<2xi32>", arguments="%x: i32", type="tensor<2xi32>"
)


def test_undefined_elements_may_be_refined_but_not_made():
    assert compare(PARTLY_UNDEFINED, DEFINED).checked == ["f"]
    with pytest.raises(ir.Diagnostic, match=r"result 0 at \[1\] is uninitialised or poison"):
        compare(DEFINED, PARTLY_UNDEFINED)


def test_a_function_that_is_left_alone_is_not_run_again(monkeypatch):
    compared = []
    monkeypatch.setattr(Subject, "compare", lambda subject: compared.append(subject.name))
    dead_code = returning("%d = arith.constant 1 : i32 %r = arith.constant 2 : i32")
    check_pipeline(DEFINED + dead_code.replace("@f", "@g"), "cse,func.func(cse),cse")
    assert compared == ["g"]


def test_a_dynamic_layout_is_not_taken_to_be_dense():
    strided = "memref<4xi32, strided<[?], offset: ?>>"
    options = {"arguments": f"%m: {strided}"}
    one = "%c1 = arith.constant 1 : index"
    with pytest.raises(ir.Diagnostic, match="op has a buffer with offset 3"):
        compare(
            returning(one, f"%r = memref.load %m[%c1] : {strided}", **options),
            returning(
                one,
                f"%d = memref.cast %m : {strided} to memref<4xi32>",
                "%r = memref.load %d[%c1] : memref<4xi32>",
                **options,
            ),
        )


def test_edge_values_expose_a_rewrite_that_is_only_nearly_right():
    options = {"arguments": "%x: tensor<64xf32>", "type": "tensor<64xf32>"}
    zero = "%z = arith.constant dense<0.0> : tensor<64xf32>"
    with pytest.raises(ir.Diagnostic, match="is -0, but was 0"):
        compare(
            returning(zero, "%r = arith.addf %x, %z : tensor<64xf32>", **options),
            returning(zero, "%r = arith.subf %x, %z : tensor<64xf32>", **options),
        )


def summing(source):
    return returning(
        "%back = tensor.extract_slice %x[299] [300] [-1] : tensor<300xf32> to tensor<300xf32>",
        "%z = arith.constant dense<0.0> : tensor<f32>",
        f"%r = linalg.reduce {{ arith.addf }} ins({source} : tensor<300xf32>)",
        "outs(%z : tensor<f32>) dimensions = [0]",
        arguments="%x: tensor<300xf32>",
        type="tensor<f32>",
    )


def test_a_sum_may_be_reordered():
    assert compare(summing("%x"), summing("%back")).checked == ["f"]


def test_each_element_has_its_own_bound():
    expected = Data(np.float32([100, 0, np.inf, np.nan]), error=np.array([0.5, 0, 0, 0]))
    assert not difference(expected, Data(np.float32([100.4, 0, np.inf, np.nan])), ir.F32)
    for place, wrong in [(0, 100.6), (1, 1e-30), (1, -0.0), (2, -np.inf), (3, 0)]:
        actual = expected.array.copy()
        actual[place] = wrong
        assert "1 of 4 elements" in difference(expected, Data(actual), ir.F32)


TWO_RESULTS = """
func.func @f(%a: tensor<?xi32> {ATTRIBUTES}, %b: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>) {
  %sum = arith.addi %a, %b : tensor<?xi32>
  %product = arith.muli %a, %b : tensor<?xi32>
  return %sum, %product : tensor<?xi32>, tensor<?xi32>
}"""
IN_PLACE_AND_OUT = """
func.func @f(%a: memref<?xi32>, %b: memref<?xi32>, %out: memref<?xi32>) {
  linalg.mul ins(%a, %b : memref<?xi32>, memref<?xi32>) outs(%out : memref<?xi32>)
  linalg.add ins(%a, %b : memref<?xi32>, memref<?xi32>) outs(%a : memref<?xi32>)
  return
}"""


def test_results_are_followed_into_arguments():
    original = TWO_RESULTS.replace("ATTRIBUTES", "")
    assert compare(original, IN_PLACE_AND_OUT).checked == ["f"]
    with pytest.raises(ir.Diagnostic, match="result 1, now argument 2, at"):
        compare(original, IN_PLACE_AND_OUT.replace("linalg.mul", "linalg.sub"))
    with pytest.raises(ir.Diagnostic, match="result 0, now left in argument 0, at"):
        compare(original, IN_PLACE_AND_OUT.replace("linalg.add", "linalg.sub"))


def test_a_tensor_that_is_not_writable_must_keep_its_contents():
    original = TWO_RESULTS.replace("ATTRIBUTES", "bufferization.writable = false")
    with pytest.raises(ir.Diagnostic, match="@f: argument 0 at"):
        compare(original, IN_PLACE_AND_OUT)


def test_a_signature_that_cannot_be_followed_is_a_skip():
    tally = compare(DEFINED, returning("%r = arith.constant 1 : i32"), strict=False)
    assert not tally.checked
    assert "signature that cannot be followed" in tally.skipped[0][1]
    with pytest.raises(ir.Diagnostic, match="could not be checked"):
        compare(DEFINED, returning("%r = arith.constant 1 : i32"))


COUNTER = """
memref.global @total : memref<i32> = dense<5>
func.func @f(%x: i32) {
  %g = memref.get_global @total : memref<i32>
  %old = memref.atomic_rmw addi %x, %g[] : (i32, memref<i32>) -> i32
  return
}"""
KERNEL = """
func.func @f() {
  %in = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) : memref<8xf32>
  %out = hal.interface.binding.subspan set(0) binding(1) type(storage_buffer) : memref<8xf32>
  linalg.abs ins(%in : memref<8xf32>) outs(%out : memref<8xf32>)
  return
}"""


def test_public_globals_and_bindings_are_visible():
    with pytest.raises(ir.Diagnostic, match="@f: @total is"):
        compare(COUNTER, COUNTER.replace("addi", "muli"))
    with pytest.raises(ir.Diagnostic, match="@f: binding 1 at"):
        compare(KERNEL, KERNEL.replace("linalg.abs", "linalg.copy"))
    with pytest.raises(ir.Diagnostic, match="@f: binding 1 at"):
        compare(KERNEL, "func.func @f() { return }")


def test_a_buffer_shared_by_parallel_iterations_is_a_race():
    loop = """func.func @f(%x: memref<4xi32>) {
      OUTSIDE
      scf.forall (%i) in (4) {
        INSIDE
        %v = memref.load %x[%i] : memref<4xi32>
        memref.store %v, %tmp[] : memref<i32>
      }
      return
    }"""
    allocation = "%tmp = memref.alloc() : memref<i32>"
    with pytest.raises(ir.Diagnostic, match=r"iteration \[1\] writes memory that iteration \[0\]"):
        compare(
            loop.replace("INSIDE", allocation).replace("OUTSIDE", ""),
            loop.replace("OUTSIDE", allocation).replace("INSIDE", ""),
        )


def test_a_slice_may_not_leave_the_branch_that_guards_it():
    guarded = """func.func @f(%t: tensor<?xi32>, %i: index) -> index {
      %c0 = arith.constant 0 : index
      %n = tensor.dim %t, %c0 : tensor<?xi32>
      %j = arith.subi %c0, %i : index
      %inside = arith.cmpi ult, %j, %n : index
      EARLY
      %r = scf.if %inside -> index {
        LATE
        %size = tensor.dim %head, %c0 : tensor<?xi32>
        scf.yield %size : index
      } else {
        scf.yield %n : index
      }
      return %r : index
    }"""
    head = "%head = tensor.extract_slice %t[0] [%j] [1] : tensor<?xi32> to tensor<?xi32>"
    before = guarded.replace("LATE", head).replace("EARLY", "")
    with pytest.raises(ir.Diagnostic, match="extract_slice' op"):
        compare(before, guarded.replace("EARLY", head).replace("LATE", ""))


@pytest.mark.parametrize(
    "text",
    [
        returning(
            "%r = tensor.extract %t[%i] : tensor<?xi32>", arguments="%t: tensor<?xi32>, %i: index"
        ),
        returning(
            "%r = arith.divsi %a, %a : tensor<99xi8>",
            arguments="%a: tensor<99xi8>",
            type="tensor<99xi8>",
        ),
        returning(
            "%r = linalg.conv_1d ins(%x, %k : tensor<?xf32>, tensor<?xf32>)",
            "outs(%o : tensor<?xf32>) -> tensor<?xf32>",
            arguments="%x: tensor<?xf32>, %k: tensor<?xf32>, %o: tensor<?xf32>",
            type="tensor<?xf32>",
        ),
        returning(
            "%r = tensor.expand_shape %x [[0, 1, 2]] output_shape [%a, 7, %b]",
            ": tensor<?xf32> into tensor<?x7x?xf32>",
            arguments="%x: tensor<?xf32>, %a: index, %b: index",
            type="tensor<?x7x?xf32>",
        ),
    ],
    ids=["index", "divisor", "window", "product"],
)
def test_inputs_are_found_that_the_function_accepts(text):
    assert check_pipeline(text, "cse").checked == ["f"]


def test_sizes_lie_around_the_edges_of_buckets():
    function = find_function(
        as_module("""func.func @f(%x: tensor<?xf32> {sym.shape = ["n"]})
            attributes {sym.dims = {n = {min = 1, max = 100, opt = [40]}}} { return }"""),
        None,
    )
    inputs = Inputs([function], ir.Symbols(), seed=0)
    sizes = {inputs.make(number).arguments[0].shape[0] for number in range(inputs.count)}
    assert sizes == {1, 2, 39, 40, 41, 99, 100, 101}


@pytest.mark.parametrize("seed", range(4))
def test_random_programs_are_checked_through_bufferization(seed):
    pipeline = (
        "convert-elementwise-to-linalg,"
        "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},"
        "drop-equivalent-buffer-results{modify-public-functions}"
    )
    assert "main" in check_pipeline(generate(seed, "tensor"), pipeline).checked
