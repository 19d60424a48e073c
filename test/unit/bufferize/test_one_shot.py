"""Bufferization keeps the meaning of random programs, and can be extended from Python."""

import pytest
from support import reference
from support.programs import generate

from pyqopt import ir
from pyqopt.bufferize.conflicts import PairCheck
from pyqopt.bufferize.driver import bufferize
from pyqopt.bufferize.options import Options
from pyqopt.bufferize.rules import DestinationRule, bufferizable
from pyqopt.dialects import func, memref
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.interp.check import as_module, check_pipeline
from pyqopt.syntax import print_ir

BOUNDARIES = "bufferize-function-boundaries allow-return-allocs-from-loops"


def pipeline(options="", before="", after=""):
    steps = [
        "convert-elementwise-to-linalg",
        before,
        f"one-shot-bufferize{{{BOUNDARIES} {options}}}",
    ]
    return ",".join(filter(None, [*steps, after]))


@pytest.mark.parametrize(
    "passes",
    [
        pipeline(),
        pipeline("analysis-heuristic=top-down"),
        pipeline("analysis-heuristic=bottom-up-from-terminators"),
        pipeline("analysis-heuristic=fuzzer analysis-fuzzer-seed=7"),
        pipeline("function-boundary-type-conversion=identity-layout-map"),
        pipeline("copy-before-write"),
        pipeline("allow-return-allocs"),
        pipeline(before="eliminate-empty-tensors", after="drop-equivalent-buffer-results"),
    ],
)
def test_random_programs_keep_their_meaning(passes):
    for seed in range(60, 68):
        assert "main" in check_pipeline(generate(seed, "tensor"), passes, quick=True).checked


def test_the_random_programs_do_have_conflicts(monkeypatch):
    monkeypatch.setattr(PairCheck, "conflict", lambda self, read, write: None)
    with pytest.raises(ir.Diagnostic):
        for seed in range(60, 68):
            check_pipeline(generate(seed, "tensor"), pipeline(), quick=True)


@reference.needs(reference.OPT)
def test_no_more_allocations_and_copies_than_upstream():
    programs = [generate(seed, "tensor") for seed in range(100)]
    lowered, theirs = (
        reference.run_tool(
            reference.OPT, "--split-input-file", *flags, text="// -----\n".join(programs)
        )
        for flags in (
            ["--convert-elementwise-to-linalg"],
            ["--convert-elementwise-to-linalg", f"--one-shot-bufferize={BOUNDARIES}"],
        )
    )
    options = Options(bufferize_function_boundaries=True, allow_return_allocs_from_loops=True)
    modules = list(map(as_module, lowered.split("// -----\n")))
    assert all(bufferize(module, options) for module in modules)
    ours = "".join(map(print_ir, modules))
    for name in ("memref.alloc(", "memref.copy "):
        assert 0 < ours.count(name) <= theirs.count(name)


def chain(length):
    steps = [
        f"%v{n} = tensor.extract %t{n}[%i] : tensor<4xf32>\n"
        f"%t{n + 1} = tensor.insert %v{n} into %t{n}[%i] : tensor<4xf32>\n"
        for n in range(length)
    ]
    return (
        "func.func @f(%t0: tensor<4xf32>, %i: index) -> tensor<4xf32> {\n"
        f"{''.join(steps)}return %t{length} : tensor<4xf32>\n}}"
    )


def test_a_chain_is_not_checked_pairwise(monkeypatch):
    pairs, judge = [], PairCheck.conflict

    def counting(self, read, write):
        pairs.append((read, write))
        return judge(self, read, write)

    monkeypatch.setattr(PairCheck, "conflict", counting)
    module = as_module(chain(300))
    assert bufferize(module, Options(bufferize_function_boundaries=True))
    assert not list(module.walk(memref.Alloc))
    assert 300 <= len(pairs) <= 4 * 300


def test_hooks_make_the_buffers_of_one_function():
    served = []

    def on_stack(buffers, type, sizes):
        served.append(buffers.op.name)
        return buffers.add(memref.Alloca(type, sizes))

    def opaque_copy(buffers, source, target):
        buffers.insert(ir.op_class("test.copy").create([source, target]))

    module = as_module(chain(1) + chain(1).replace("@f", "@g"))
    first, second = module.walk(func.Func)
    assert bufferize(first, Options(allocate=on_stack, copy=opaque_copy))
    ir.verify(module)
    assert served == ["tensor.insert"]
    assert [op.name for op in first.walk() if "alloc" in op.name or "copy" in op.name] == [
        "memref.alloca",
        "test.copy",
    ]
    assert "memref" not in str(second)


class Scramble(DestinationStyle, name="bufferize_plugin.scramble"):
    """Permutes a tensor or a buffer."""

    init: ir.Operand
    outputs: ir.Results

    @property
    def init_indices(self):
        return range(1)


bufferizable.of(Scramble)(DestinationRule)


@pytest.mark.parametrize(("returned", "copies"), [("%r, %r", 0), ("%r, %t", 1)])
def test_a_plug_in_op_joins_the_analysis(returned, copies):
    module = as_module(f"""
        func.func @f(%t: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {{
          %r = "bufferize_plugin.scramble"(%t) : (tensor<4xf32>) -> tensor<4xf32>
          return {returned} : tensor<4xf32>, tensor<4xf32>
        }}""")
    assert bufferize(module, Options(bufferize_function_boundaries=True))
    (scramble,) = module.walk(Scramble)
    assert isinstance(scramble.init.type, ir.MemRefType)
    assert len(list(module.walk(memref.Copy))) == copies
