"""No output depends on which dialects have been loaded. `.ci/run` checks the whole suite."""

import subprocess
import sys

from support.commands import ROOT

SLICE = [
    "semantics/same-chunk-same-output.mlir",
    "semantics/linalg/fills.mlir",
    "semantics/bufferization",
    "bufferize/partial.mlir",
]


def python(*words):
    return subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True)


def compare(*words):
    return python(ROOT / "test" / "support" / "load_order.py", *words)


def test_a_slice_of_the_suite():
    done = compare(*(ROOT / "test" / each for each in SLICE))
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_difference_is_seen(tmp_path):
    (tmp_path / "plant.py").write_text(
        "import pyqopt\nfrom pyqopt.dialects import func\n"
        "pyqopt.canonicalize.on(func.Func)(lambda op, rw: op.attributes.clear())\n"
    )
    (tmp_path / "case.mlir").write_text(
        "// RUN: pyqopt %s | pyqopt --canonicalize \\\n// RUN: -o %t\n"
        "func.func private @f() attributes {kept}\n"
    )
    done = compare("--preload", tmp_path / "plant.py", tmp_path)
    assert done.returncode == 1
    assert "-  func.func private @f() attributes {kept}" in done.stdout
    assert "1 of 2 commands differ" in done.stdout


def test_a_package_named_like_an_interface_hides_no_entries(tmp_path):
    (tmp_path / "canonicalize").mkdir()
    done = python(
        "-c",
        f"import sys; sys.path.append({str(tmp_path)!r}); import canonicalize, pyqopt\n"
        "m = pyqopt.parse('func.func @f(%a: i8) -> i8 { %b = arith.subi %a, %a : i8 "
        "return %b : i8 }')\n"
        "pyqopt.run_pipeline(m, 'canonicalize'); print(m)",
    )
    assert "arith.constant 0 : i8" in done.stdout, done.stderr


def test_patterns_are_loaded_for_producers_outside_the_root():
    text = """
    func.func @f(%x: f32, %t: tensor<f32>) -> f32 {
      %f = linalg.fill ins(%x : f32) outs(%t : tensor<f32>) -> tensor<f32>
      %r = scf.execute_region -> f32 {
        %e = tensor.extract %f[] : tensor<f32>
        scf.yield %e : f32
      }
      return %r : f32
    }"""
    done = python(
        "-c",
        "import pyqopt; from pyqopt.dialects import scf\n"
        f"(root,) = pyqopt.parse({text!r}).walk(scf.ExecuteRegion)\n"
        "pyqopt.apply_patterns(root, pyqopt.canonicalize); print(*(op.name for op in root.walk()))",
    )
    assert done.stdout == "scf.execute_region scf.yield\n", done.stderr
