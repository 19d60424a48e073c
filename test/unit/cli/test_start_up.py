"""A small run is mostly imports, so it loads little that it does not use."""

import subprocess
import sys
from importlib import import_module

import pytest

from pyqopt import ir
from pyqopt.ir.dialect import dialects

KERNEL = """
func.func @f(%a: tensor<8x4xf32>, %b: tensor<4x4xf32>, %x: f32) -> tensor<8x4xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %f = linalg.fill ins(%x : f32) outs(%a : tensor<8x4xf32>) -> tensor<8x4xf32>
  %r = scf.for %i = %c0 to %c8 step %c4 iter_args(%t = %f) -> tensor<8x4xf32> {
    %j = arith.addi %i, %c0 : index
    %n = tensor.insert_slice %b into %t[%j, 0] [4, 4] [1, 1] : tensor<4x4xf32> into tensor<8x4xf32>
    scf.yield %n : tensor<8x4xf32>
  }
  return %r : tensor<8x4xf32>
}"""
MODEL = """
func.func @f(%a: tensor<4xi32>) -> tensor<4xi32> {
  %w = "tosa.const"() <{values = dense<[1, 2, 3, 4]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %r = tosa.add %a, %w : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}"""
HEAVY = (
    "numpy rich click lark dataclasses inspect json importlib.metadata pyqopt.cli.shards".split()
)
RUN = (
    "import sys; from pyqopt.cli import opt; assert not opt.run(sys.argv[1:]); print(*sys.modules)"
)


@pytest.mark.parametrize(
    ("text", "passes", "unused"),
    [
        (
            KERNEL,
            "--canonicalize",
            "arith.casts arith.choices arith.integers bufferization cf linalg.aggregates "
            "linalg.primitives linalg.relayout linalg.table memref scf.branches scf.forall "
            "scf.parallel tensor.elements tensor.indexed tensor.pad tensor.reshapes",
        ),
        (
            MODEL + " " * 300_000,
            "--tosa-to-linalg --tosa-to-arith",
            "index scf tosa.shape_ops tosa.variables",
        ),
        (
            "func.func @f(%a: tensor<4xf32>) -> tensor<4xf32> { return %a : tensor<4xf32> }",
            "--cse --one-shot-bufferize",
            "gpu memref.dma scf",
        ),
    ],
    ids=["canonicalize", "tosa", "bufferize"],
)
def test_a_small_run_imports_little(text, passes, unused):
    import_module("pyqopt.syntax")  # The first start may have to compile the grammar.
    command = [sys.executable, "-P", "-c", RUN, *passes.split()]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    imported = set(done.stdout.splitlines()[-1].split())
    assert "pyqopt.dialects.func" in imported
    assert not imported & {*HEAVY, *(f"pyqopt.dialects.{name}" for name in unused.split())}


def late_tables():
    modules = [import_module(each.package) for each in list(dialects.values()) if each.package]
    return [module._LATE for module in modules if "_LATE" in vars(module)]


def test_each_late_name_leads_to_its_module():
    ops = ir.registry.all_ops()
    assert late_tables()
    for late in late_tables():
        homes = {}
        for module, names in late.modules.items():
            for name in names.split():
                assert name in sys.modules[late.package].__all__
                assert late.member(name) is vars(sys.modules[f"{late.package}.{module}"])[name]
                homes[name.lower()] = f"{late.package}.{module}"
        for name, op in ops.items():
            if op.__module__ in homes.values():
                assert homes.get(name.partition(".")[2].replace("_", "")) in (op.__module__, None)
