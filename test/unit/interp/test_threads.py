"""GPU threads meet at barriers and exchange values, and faults planted in kernels are caught."""

import numpy as np
import pytest

from pyqopt import parse
from pyqopt.interp import Fault, Unsupported, run_function
from pyqopt.interp.check.subject import Subject
from pyqopt.interp.execution import entry_points
from pyqopt.interp.machine import Settings

LAUNCH = """attributes {translation_info = #iree_codegen.translation_info<pipeline = None
    workgroup_size = [64, 1, 1] subgroup_size = 64>}"""
SHARED = "memref<64xf32, #gpu.address_space<workgroup>>"
ROW = np.arange(64, dtype=np.float32)


def per_thread(body, source="memref<64xf32>"):
    """A kernel in which thread `%t` turns `%x` into `%y`."""
    return f"""func.func @f(%a: {source}, %b: memref<64xf32>) {LAUNCH} {{
      %t = gpu.thread_id x
      %x = memref.load %a[%t] : {source}
      {body}
      memref.store %y, %b[%t] : memref<64xf32>
      return
    }}"""


REVERSE = per_thread(f"""%s = memref.alloc() : {SHARED}
    memref.store %x, %s[%t] : {SHARED}
    gpu.barrier
    %u = affine.apply affine_map<(t) -> (63 - t)>(%t)
    %y = memref.load %s[%u] : {SHARED}""")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (REVERSE, ROW[::-1]),
        (
            per_thread("""%c5 = arith.constant 5 : i32
            %c64 = arith.constant 64 : i32
            %y, %ok = gpu.shuffle xor %x, %c5, %c64 : f32"""),
            np.arange(64) ^ 5,
        ),
        (
            per_thread(
                "%y = gpu.subgroup_reduce add %x cluster(size = 4, stride = 2) : (f32) -> f32"
            ),
            np.broadcast_to(ROW.reshape(8, 4, 2).sum(1, keepdims=True), (8, 4, 2)).ravel(),
        ),
    ],
    ids=["barrier", "shuffle", "reduce"],
)
def test_threads_exchange_values(text, expected):
    assert np.array_equal(run_function(text, [ROW, ROW]).buffers[1], expected)


def test_a_barrier_that_only_some_threads_reach():
    condition = "%c9 = arith.constant 9 : index\n%few = arith.cmpi ult, %t, %c9 : index"
    with pytest.raises(Fault, match="only some threads"):
        run_function(
            REVERSE.replace("gpu.barrier", f"{condition}\nscf.if %few {{ gpu.barrier }}"),
            [ROW, ROW],
        )


MATMUL = """func.func @f(%a: tensor<16x4xf32>, %b: tensor<4x16xf32>, %c: tensor<16x16xf32>)
    -> tensor<16x16xf32> {
  %stage = bufferization.alloc_tensor() {memory_space = #gpu.address_space<workgroup>}
    : tensor<16x4xf32>
  %r = scf.forall (%t) in (64) shared_outs(%out = %c) -> tensor<16x16xf32> {
    %p:2 = affine.delinearize_index %t into (16, 4) : index, index
    %l:2 = affine.delinearize_index %t into (4, 16) : index, index
    %staged = iree_gpu.barrier_region ins(%stage : tensor<16x4xf32>) {
    ^bb0(%s: tensor<16x4xf32>):
      %e = tensor.extract %a[%p#0, %p#1] : tensor<16x4xf32>
      %w = tensor.insert %e into %s[%p#0, %p#1] : tensor<16x4xf32>
      iree_gpu.yield %w : tensor<16x4xf32>
    } : tensor<16x4xf32>
    %x = tensor.extract %staged[%l#1, %l#0] : tensor<16x4xf32>
    %y = tensor.extract %b[%l#0, %l#1] : tensor<4x16xf32>
    %zero = arith.constant dense<0.0> : vector<4xf32>
    %z = amdgpu.mfma 16x16x4 %x * %y + %zero : f32, f32, vector<4xf32>
    %c0 = arith.constant 0 : index
    %empty = tensor.empty() : tensor<4xf32>
    %part = vector.transfer_write %z, %empty[%c0] : vector<4xf32>, tensor<4xf32>
    %row = affine.apply affine_map<(g) -> (g * 4)>(%l#0)
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%row, %l#1] [4, 1] [1, 1]
        : tensor<4xf32> into tensor<16x16xf32>
    }
  } {mapping = [#gpu.thread<linear_dim_0>]}
  return %r : tensor<16x16xf32>
}"""
FACTORS = ROW.reshape(16, 4), ROW[::-1].reshape(4, 16), np.zeros((16, 16), np.float32)


def test_lanes_multiply_a_tile_that_they_staged_together():
    assert np.array_equal(run_function(MATMUL, FACTORS).results[0], FACTORS[0] @ FACTORS[1])


def test_half_a_subgroup_cannot_multiply():
    with pytest.raises(Unsupported, match="only some lanes"):
        run_function(MATMUL.replace("in (64)", "in (32)"), FACTORS)


def test_threads_that_stage_into_one_element_race():
    with pytest.raises(Fault, match="data race"):
        run_function(MATMUL.replace("%s[%p#0, %p#1]", "%s[%p#1, %p#1]"), FACTORS)


STAGED = """func.func @f(%a: memref<64xf32>, %b: memref<64xf32>) {
  %s = memref.alloc() : memref<64xf32, 0>
  scf.forall (%i) in (64) {
    %x = memref.load %a[%i] : memref<64xf32>
    memref.store %x, %s[%i] : memref<64xf32, 0>
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  memref.copy %s, %b : memref<64xf32, 0> to memref<64xf32>
  return
}"""

LAYOUT = """layout(<constants = 3, bindings = [#hal.pipeline.binding<storage_buffer, ReadOnly>,
    #hal.pipeline.binding<storage_buffer>]>)"""
DYNAMIC = f"""func.func @f() {{
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : i64
  %low = hal.interface.constant.load {LAYOUT} ordinal(0) : i32
  %high = hal.interface.constant.load {LAYOUT} ordinal(1) : i32
  %start = hal.interface.constant.load {LAYOUT} ordinal(2) : i32
  %0 = arith.extui %low : i32 to i64
  %1 = arith.extui %high : i32 to i64
  %2 = arith.shli %1, %c32 : i64
  %3 = arith.ori %0, %2 : i64
  %4 = arith.index_castui %3 : i64 to index
  %5 = arith.index_castui %start : i32 to index
  %n:2 = util.assume.int %4<umin = 4, umax = 4096, udiv = 4>, %5<umin = 128, umax = 128>
    : index, index
  %size = iree_tensor_ext.dispatch.workload.ordinal %n#0, 0 : index
  %a = hal.interface.binding.subspan {LAYOUT} binding(0) offset(%n#1)
    : memref<?xf32, strided<[1], offset: ?>>{{%size}}
  %b = hal.interface.binding.subspan {LAYOUT} binding(1) offset(%c0) : memref<?xf32>{{%size}}
  %x = iree_codegen.load_from_buffer %a : memref<?xf32, strided<[1], offset: ?>> -> tensor<?xf32>
  %e = tensor.empty(%size) : tensor<?xf32>
  %r = scf.forall (%i) = (0) to (%size) step (64) shared_outs(%out = %e) -> tensor<?xf32> {{
    %m = affine.min affine_map<(i)[n] -> (n - i, 64)>(%i)[%size]
    %part = tensor.extract_slice %x[%i] [%m] [1] : tensor<?xf32> to tensor<?xf32>
    %y = arith.negf %part : tensor<?xf32>
    scf.forall.in_parallel {{
      tensor.parallel_insert_slice %y into %out[%i] [%m] [1] : tensor<?xf32> into tensor<?xf32>
    }}
  }} {{mapping = [#iree_codegen.workgroup_mapping<x>]}}
  iree_codegen.store_to_buffer %r, %b : tensor<?xf32> into memref<?xf32>
  return
}}"""


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (REVERSE, "gpu.barrier", ""),
        (STAGED, ", 0>", ", #gpu.address_space<private>>"),
        (MATMUL, "%staged[", "%stage["),
        (MATMUL, "%x * %y", "%y * %x"),
        (DYNAMIC, "arith.negf", "math.absf"),
        (DYNAMIC, "%x[%i]", "%x[0]"),
        (DYNAMIC, "store_to_buffer %r", "store_to_buffer %e"),
        (DYNAMIC, "offset(%n#1)", "offset(%c0)"),
    ],
    ids=[
        "barrier",
        "private output",
        "staging",
        "operands",
        "op",
        "second workgroup",
        "store",
        "offset",
    ],
)
def test_a_planted_fault_is_caught(text, old, new):
    def compared(version):
        (original,), (function,) = (entry_points(parse(each)) for each in (text, version))
        subject = Subject(original, function, Settings(), seed=0, quick=text is not DYNAMIC)
        del subject.trials[1:]
        return subject.compare(), subject.skip_reason

    assert compared(text) == (None, None)
    assert compared(text.replace(old, new))[0] is not None
