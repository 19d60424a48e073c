"""Deep regions go through every stage, and deeper ones are refused."""

import pytest

import pyqopt
from pyqopt.syntax.scope import MAX_REGION_DEPTH

LEVELS = {
    "scf.for": (
        "%r{n} = scf.for %i{n} = %n to %m step %n iter_args(%t{next} = %t{n}) -> tensor<4xf32> {{",
        "scf.yield %r{next} : tensor<4xf32> }}",
        "%t{n}",
    ),
    "scf.if": (
        "%c{n} = arith.cmpi eq, %n, %m : index\n%r{n} = scf.if %c{n} -> tensor<4xf32> {{",
        "scf.yield %r{next} : tensor<4xf32> }} else {{ scf.yield %t0 : tensor<4xf32> }}",
        "%t0",
    ),
}


def nested(name, depth):
    """A function whose innermost op is in `depth` regions, those of the module included."""
    opening, closing, innermost = LEVELS[name]
    count = depth - 2
    return "\n".join(
        [
            "func.func @f(%t0: tensor<4xf32>, %n: index, %m: index, %f: f32) -> tensor<4xf32> {",
            *(opening.format(n=n, next=n + 1) for n in range(count)),
            f"%r{count} = tensor.insert %f into {innermost.format(n=count)}[%n] : tensor<4xf32>",
            *(closing.format(next=n + 1) for n in reversed(range(count))),
            "return %r0 : tensor<4xf32> }",
        ]
    )


@pytest.mark.parametrize("name", LEVELS)
@pytest.mark.parametrize("depth", [200, MAX_REGION_DEPTH])
def test_every_stage(name, depth):
    module = pyqopt.parse(nested(name, depth))
    text = pyqopt.print_ir(module)
    assert text.count(f"{name} ") == depth - 2
    for form in (text, pyqopt.print_ir(module.clone(), generic=True, debug_info=True)):
        assert pyqopt.print_ir(pyqopt.parse(form)) == text
    pyqopt.run_pipeline(
        module, "canonicalize,one-shot-bufferize{bufferize-function-boundaries},cse"
    )
    result = pyqopt.print_ir(module)
    assert "memref.store" in result and "tensor<" not in result


def test_deeper_regions_are_refused():
    with pytest.raises(pyqopt.Diagnostic, match=f"nested more than {MAX_REGION_DEPTH} deep"):
        pyqopt.parse(nested("scf.for", MAX_REGION_DEPTH + 2))


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ("tuple<", ">"), ("{a = ", "}")])
def test_endlessly_nested_attributes_are_refused(opening, closing):
    with pytest.raises(pyqopt.Diagnostic, match="nested too deeply"):
        pyqopt.parse(f"#a = {opening * 10_000}i1{closing * 10_000}")
