"""The memory that iree-compile's own dumps of a matmul need is what it allocates in the end."""

import re
import subprocess
from math import prod

import pytest
from support.commands import pyqopt
from support.reference import TIMEOUT_SECONDS, needs

pytestmark = needs("iree-compile")

MATMUL = """func.func @main(%a: tensor<64x64xf32>, %b: tensor<64x128xf32>) -> tensor<64x128xf32> {
  %zero = arith.constant dense<0.0> : tensor<64x128xf32>
  %c = linalg.matmul ins(%a, %b : tensor<64x64xf32>, tensor<64x128xf32>)
    outs(%zero : tensor<64x128xf32>) -> tensor<64x128xf32>
  return %c : tensor<64x128xf32>
}"""
ON_TENSORS = "--mlir-print-ir-before=iree-eliminate-empty-tensors"


def compiled(*flags):
    target = "--iree-hal-target-device=hip", "--iree-rocm-target=gfx942"
    command = ["iree-compile", "-", *target, "--compile-to=executable-targets", *flags]
    return subprocess.run(
        command, input=MATMUL, capture_output=True, text=True, check=True, timeout=TIMEOUT_SECONDS
    )


def f32_bytes(shapes):
    assert shapes
    return sum(4 * prod(map(int, re.findall(r"\d+", shape))) for shape in shapes)


def assert_gate_is_exact(log, needed, *passes):
    for limit in needed, needed - 1:
        gate = f"--plan-memory=space=workgroup limit={limit}"
        done = pyqopt("--from-log", "-", *passes, gate, input=log)
        assert done.returncode == (limit < needed), done.err
    assert f"it needs {needed} bytes" in done.err


@pytest.fixture(scope="module")
def bufferized_bytes():
    log = compiled("--mlir-print-ir-after=iree-codegen-iree-comprehensive-bufferize").stderr
    return f32_bytes(
        re.findall(r"memref.alloc\(\).*<([\dx]+)f32, #gpu.address_space<workgroup>", log)
    )


def test_our_bufferization_needs_what_irees_does(bufferized_bytes):
    assert_gate_is_exact(compiled(ON_TENSORS).stderr, bufferized_bytes, "--gpu-bufferize-pipeline")


def test_a_late_dump_needs_what_is_allocated():
    done = compiled("--mlir-print-ir-after=iree-codegen-hoist-statically-bound-allocations")
    arrays = re.findall(r"llvm.mlir.global.*addr_space = 3.*?array<(.*) x f32>", done.stdout)
    assert_gate_is_exact(done.stderr, f32_bytes(arrays))


def test_the_limit_comes_from_the_target_in_the_log(bufferized_bytes):
    log = compiled(ON_TENSORS, "--mlir-print-ir-module-scope", "--mlir-disable-threading").stderr
    done = pyqopt("--from-log", "-", "--gpu-bufferize-pipeline", "--gpu-report-memory", input=log)
    assert done.returncode == 0, done.err
    assert f"{bufferized_bytes:,} bytes, limit 65,536 (the kernel's target): fits" in done.err
    assert "from binding 0" in done.err and "from binding 1" in done.err
