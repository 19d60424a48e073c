"""Parallel writes to one place in an argument count only if that place is read."""

import pytest

from pyqopt import ir
from pyqopt.interp.calls import as_module, find_function
from pyqopt.interp.check import check_pipeline
from pyqopt.interp.check.subject import Subject
from pyqopt.interp.machine import Settings


def test_bufferization_may_share_a_tensor_that_nothing_reads():
    text = """func.func @main(%t: tensor<f32>, %x: f32) -> f32 {
      scf.forall (%i) in (2) {
        %unread = linalg.fill ins(%x : f32) outs(%t : tensor<f32>) -> tensor<f32>
      }
      return %x : f32
    }"""
    module = as_module(text)
    assert check_pipeline(module, "one-shot-bufferize{bufferize-function-boundaries}").checked
    assert "memref.alloc" not in str(module)


@pytest.mark.parametrize(
    ("target", "ending"),
    [("%m", ""), ("%local", "memref.copy %local, %m : memref<f32> to memref<f32>")],
)
def test_a_race_counts_once_the_caller_or_the_function_reads(target, ending):
    def version(loop):
        text = f"""func.func @main(%m: memref<f32>, %x: f32) {{
          %local = memref.alloca() : memref<f32>
          {loop} {{
            memref.store %x, {target}[] : memref<f32>
          }}
          {ending}
          return
        }}"""
        return find_function(as_module(text), "main")

    sequential, parallel = version("affine.for %i = 0 to 2"), version("scf.forall (%i) in (2)")
    fault = Subject(sequential, parallel, Settings(), 0).compare().fault
    assert isinstance(fault, ir.Diagnostic)
    assert "'memref.store' op has a data race" in fault.message
