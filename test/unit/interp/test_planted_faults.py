"""Passes with a planted fault are caught and blamed; the sound passes around them are not."""

import re
import shlex
import tempfile

import pytest
from click.testing import CliRunner

from pyqopt import ir
from pyqopt.cli import opt, run
from pyqopt.dialects import arith, dma, func, linalg, memref, quidditch_snitch, tensor
from pyqopt.interp import check_pipeline
from pyqopt.rewrite import Pass

L1 = "memref<16xf64, #quidditch_snitch.l1_encoding>"
PART = "memref<2xf64, strided<[1], offset: ?>, #quidditch_snitch.l1_encoding>"
SNITCH = f"""
func.func @add(%a: memref<16xf64>, %b: memref<16xf64>, %out: memref<16xf64>) {{
  %x = memref.alloca() : {L1}
  %y = memref.alloca() : {L1}
  %t0 = dma.start_transfer from %a : memref<16xf64> to %x : {L1}
  dma.wait_for_transfer %t0
  %t1 = dma.start_transfer from %b : memref<16xf64> to %y : {L1}
  dma.wait_for_transfer %t1
  %core = quidditch_snitch.compute_core_index
  %start = affine.apply affine_map<(d0) -> (d0 * 2)>(%core)
  %xs = memref.subview %x[%start] [2] [1] : {L1} to {PART}
  %ys = memref.subview %y[%start] [2] [1] : {L1} to {PART}
  quidditch_snitch.memref.microkernel(%xs, %ys) : {PART}, {PART} {{
  ^bb0(%p: {PART}, %q: {PART}):
    linalg.add ins(%p, %q : {PART}, {PART}) outs(%q : {PART})
  }}
  quidditch_snitch.microkernel_fence
  %t2 = dma.start_transfer from %y : {L1} to %out : memref<16xf64>
  dma.wait_for_transfer %t2
  return
}}"""
TENSORS = """
func.func @layer(%x: tensor<?x3xf32>, %w: tensor<4x2xf32>) -> tensor<?x2xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %x, %c0 : tensor<?x3xf32>
  %padded = tensor.pad %x low[0, 0] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<?x3xf32> to tensor<?x4xf32>
  %empty = tensor.empty(%n) : tensor<?x2xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x2xf32>) -> tensor<?x2xf32>
  %r = linalg.matmul ins(%padded, %w : tensor<?x4xf32>, tensor<4x2xf32>)
      outs(%init : tensor<?x2xf32>) -> tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}"""
OLD_VALUE_IS_READ = """
func.func @swap(%t: tensor<4xi32>, %v: i32) -> (tensor<4xi32>, i32) {
  %c1 = arith.constant 1 : index
  %new = tensor.insert %v into %t[%c1] : tensor<4xi32>
  %old = tensor.extract %t[%c1] : tensor<4xi32>
  return %new, %old : tensor<4xi32>, i32
}"""
SCRATCH = """
func.func @scratch(%a: memref<4xi32>, %b: memref<4xi32>) {
  %tmp = memref.alloc() : memref<4xi32>
  linalg.add ins(%a, %a : memref<4xi32>, memref<4xi32>) outs(%tmp : memref<4xi32>)
  memref.copy %tmp, %b : memref<4xi32> to memref<4xi32>
  memref.dealloc %tmp : memref<4xi32>
  return
}"""
THROUGH_A_CALL = """
func.func private @difference(%a: i32, %b: i32) -> i32 {
  %r = arith.subi %a, %b : i32
  return %r : i32
}
func.func @caller(%a: i32, %b: i32) -> i32 {
  %r = call @difference(%a, %b) : (i32, i32) -> i32
  return %r : i32
}"""


class OverlapBuffers(Pass, name="planted-overlap", anchor="func.func"):
    """Give every view of L1 the offset of the first."""

    def run(self, root, rw):
        first, *others = root.walk(memref.View)
        for view in others:
            view.byte_shift = first.byte_shift


class DropFill(Pass, name="planted-drop-fill", anchor="func.func"):
    """Take a fill for its destination."""

    def run(self, root, rw):
        for fill in root.walk(linalg.Fill):
            rw.replace(fill, fill.init)


class DropWait(Pass, name="planted-drop-wait"):
    """Erase the first wait."""

    def run(self, root, rw):
        next(root.walk(dma.WaitForTransfer)).erase()


class DropFence(Pass, name="planted-drop-fence"):
    """Erase the first fence."""

    def run(self, root, rw):
        next(root.walk(quidditch_snitch.MicrokernelFence)).erase()


class DropBarrier(Pass, name="planted-drop-barrier"):
    """Erase the first barrier of the first function."""

    def run(self, root, rw):
        next(root.walk(quidditch_snitch.Barrier)).erase()


class DropBarrierPair(Pass, name="planted-drop-barrier-pair", anchor="func.func"):
    """Erase the third barrier."""

    def run(self, root, rw):
        list(root.walk(quidditch_snitch.Barrier))[2].erase()


class PadWithOne(Pass, name="planted-pad-value", anchor="func.func"):
    """Pad with 1."""

    def run(self, root, rw):
        for pad in root.walk(tensor.Pad):
            one = arith.Constant(ir.FloatAttr.of(1, ir.F32))
            pad.block.insert(one, pad)
            pad.body.block.terminator.set_operand(0, one.result)


class WriteInPlace(Pass, name="planted-in-place", anchor="func.func"):
    """Use the source of each copy in place of the target."""

    def run(self, root, rw):
        for copy in root.walk(memref.Copy):
            cast = memref.Cast(copy.source, copy.target.type)
            copy.block.insert(cast, copy)
            target = copy.target
            copy.erase()
            target.replace_all_uses(cast.result)


class FreeEarly(Pass, name="planted-early-free", anchor="func.func"):
    """Move each free up by one op."""

    def run(self, root, rw):
        for free in root.walk(memref.Dealloc):
            before = free.prev
            before.block.insert(free.detach(), before)


class DropFree(Pass, name="planted-drop-free", anchor="func.func"):
    """Erase each free."""

    def run(self, root, rw):
        for free in root.walk(memref.Dealloc):
            free.erase()


class SwapOperands(Pass, name="planted-swap", anchor="func.func"):
    """Take subtraction to be commutative."""

    def run(self, root, rw):
        for op in root.walk(arith.SubI):
            op.set_operands(op.operands[::-1])


class SwapConvention(Pass, name="planted-swap-convention", anchor="func.func"):
    """Reverse the arguments of private functions and of calls, which is sound once all are done."""

    def run(self, root, rw):
        if not root.is_public:
            SwapOperands().run(root, rw)
        for call in root.walk(func.Call):
            call.set_operands(call.operands[::-1])


LOWER, SPECIALIZE = "quidditch-lower-l1-allocations", "quidditch-specialize-dma-code"
BUFFERIZE = (
    "one-shot-bufferize{bufferize-function-boundaries "
    "function-boundary-type-conversion=identity-layout-map}"
)


@pytest.mark.parametrize(
    ("text", "before", "fault", "symptom"),
    [
        (SNITCH, LOWER, "overlap", r"@add: argument 2 at \[0\] is \S+, but was "),
        (TENSORS, "cse", "drop-fill", r"@layer: result 0 at \[0, 0\] is uninitialised or poison"),
        (SNITCH, "cse", "drop-wait", "reads memory that a transfer in flight writes"),
        (SNITCH, SPECIALIZE, "drop-wait", "reads memory that a transfer in flight writes"),
        (SNITCH, "cse", "drop-fence", "reads memory that a microkernel in flight writes"),
        (SNITCH, f"{LOWER},{SPECIALIZE}", "drop-barrier", "in flight|no barrier in between"),
        (SNITCH, SPECIALIZE, "drop-barrier-pair", "DMA core reads memory that core 0 writes"),
        (TENSORS, "cse", "pad-value", r"@layer: result 0 at \[0, 0\] is \S+, but was "),
        (OLD_VALUE_IS_READ, BUFFERIZE, "in-place", r"@swap: result 1 is -?\d+, but was -?\d+$"),
        (SCRATCH, "cse", "early-free", "'memref.copy' op reads a buffer after it was freed"),
        (THROUGH_A_CALL, "cse", "swap", "@caller: result 0 is "),
        (
            f"module {{ module @inner {{ {THROUGH_A_CALL} }} }}",
            "cse",
            "swap",
            "@inner::caller: result 0 is ",
        ),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_the_faulty_pass_is_blamed(text, before, fault, symptom):
    assert check_pipeline(text, f"{before},canonicalize").checked
    with pytest.raises(ir.Diagnostic) as caught:
        check_pipeline(text, f"{before},planted-{fault},canonicalize")
    assert caught.value.message.startswith(f"pass 'planted-{fault}' changed the meaning of @")
    assert re.search(symptom, caught.value.message)


def test_a_function_pass_is_judged_once_it_has_seen_callers_and_callees():
    assert check_pipeline(THROUGH_A_CALL, "func.func(planted-swap-convention,cse)").checked
    with pytest.raises(ir.Diagnostic, match="pass 'planted-swap' changed"):
        check_pipeline(THROUGH_A_CALL, "func.func(cse,planted-swap,canonicalize)")


def test_leaks_count_only_where_asked():
    assert check_pipeline(SCRATCH, "cse", check_leaks=True).checked
    assert check_pipeline(SCRATCH, "planted-drop-free").checked
    with pytest.raises(ir.Diagnostic, match="leaks 16 bytes"):
        check_pipeline(SCRATCH, "planted-drop-free", check_leaks=True)


def test_the_command_saves_what_shows_the_difference(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (source := tmp_path / "in.mlir").write_text(THROUGH_A_CALL)
    assert opt.run([str(source), "--verify-semantics", "--planted-swap"]) == 1
    output, errors = capfd.readouterr()
    assert not output.strip()
    assert errors.splitlines()[-1] == "verify-semantics: 0 functions checked, 1 changed, 0 skipped"
    now, was = re.search(r"result 0 is (\S+), but was (\S+)", errors).groups()
    before, *flags = shlex.split(re.search(r"run: pyqopt-run (.*)", errors)[1])
    for path, value in ((before, was), (before.replace("before.mlir", "after.mlir"), now)):
        assert CliRunner().invoke(run.main, [path, *flags]).output == f"result[0]: i32={value}\n"
