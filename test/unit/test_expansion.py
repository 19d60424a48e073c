"""A small file that would expand hugely is refused, or stays small."""

import pytest

import pyqopt
from pyqopt.ir.diagnostics import UsageError
from pyqopt.syntax import print_ir


def doubling(sigil, first, step, use):
    lines = [f"{sigil}a{n + 1} = {step.replace('X', f'{sigil}a{n}')}" for n in range(60)]
    text = "\n".join([f"{sigil}a0 = {first}", *lines, use.replace("X", f"{sigil}a60")])
    return pyqopt.parse(text, allow_unregistered=True)


@pytest.mark.parametrize(
    ("sigil", "first", "step"),
    [("#", "1", "[X, X]"), ("#", "1", "{a = X, b = X}"), ("!", "i1", "(X) -> X")],
)
def test_aliases_that_double_are_refused(sigil, first, step):
    with pytest.raises(pyqopt.Diagnostic, match="expands to over the limit"):
        doubling(sigil, first, step, '"test.op"() {a = X} : () -> ()')


@pytest.mark.parametrize(
    ("first", "step"), [("loc(unknown)", "loc(callsite(X at X))"), ("1", "#my.pair<X, X>")]
)
def test_those_that_stay_aliases_are_not_expanded(first, step):
    module = doubling("#", first, step, "func.func @f() attributes {my.a = X} { return }")
    pyqopt.run_pipeline(module, "inline,symbol-dce")
    assert len(print_ir(module)) < 5000
    attribute = module.children[0].attributes["my.a"]
    for show in (lambda: print_ir(module, local_scope=True), lambda: str(attribute)):
        with pytest.raises(UsageError, match="over the limit of 16 MiB"):
            show()
    assert "loc" not in first or attribute.position() is None


def test_huge_splats_stay_small():
    tensor, vector = "tensor<100000000xf32>", "vector<100000000xf32>"
    module = pyqopt.parse(f"""func.func @f(%i: index) -> ({tensor}, {vector}) {{
      %x = arith.constant 2.0 : f32
      %t = tensor.splat %x : {tensor}
      %sum = arith.addf %t, %t : {tensor}
      %v = arith.constant dense<1.0> : {vector}
      %w = vector.insert %x, %v[5] : f32 into {vector}
      return %sum, %w : {tensor}, {vector}
    }}""")
    text = str(pyqopt.run_pipeline(module, "canonicalize"))
    assert "dense<4.0" in text and "vector.insert" in text
    with pytest.raises(pyqopt.Diagnostic, match="has over 65,536 lanes"):
        pyqopt.run_pipeline(module, "convert-vector-to-llvm")


def test_data_that_is_set_aside_counts_towards_the_limit():
    data = f'dense<"0x{"0102" * 50_000}"> : tensor<100000xi8>'
    lines = [f"#a0 = loc(fused<{data}>[unknown])"]
    lines += [f"#a{n + 1} = loc(callsite(#a{n} at #a{n}))" for n in range(10)]

    def printed(depth):
        module = pyqopt.parse("\n".join([*lines, f"module {{}} loc(#a{depth})"]))
        return print_ir(module, local_scope=True, debug_info=True)

    assert printed(2).count("tensor<100000xi8>") == 4
    with pytest.raises(UsageError, match="over the limit of 16 MiB"):
        printed(10)
